# Codeforces 1221E.
# The first player fills a free cells in a row and the second fills b, which is fewer.
from boyi import *

tests(3 * 10**5, sum_s=3 * 10**5)
line(a=Int(2, 3 * 10**5), b=Int(1, "a - 1"))
line(s=Str((1, 3 * 10**5), ".X"))


def start(s):
    return sorted(len(gap) for gap in s.split("X") if gap)


def moves(p, a, b, turn):
    size = b if turn else a
    for i, gap in enumerate(p):
        for left in range(gap - size + 1):
            yield sorted(x for x in drop(p, i) + (left, gap - size - left) if x >= b)


output = ("YES", "NO")


def guess(a, b, s):
    gaps = sorted(len(gap) for gap in s.split("X") if len(gap) >= b)
    if not gaps or gaps[0] < a or (len(gaps) > 1 and gaps[-2] >= 2 * b):
        return False
    spare = gaps[-1] - a
    for left in range(spare + 1):
        ends = [x for x in (left, spare - left) if x >= b]
        if all(a <= x < 2 * b for x in ends) and (len(gaps) + len(ends)) % 2 == 1:
            return True
    return False
