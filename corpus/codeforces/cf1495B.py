# Codeforces 1495B.
# Two hikers on a permutation, one going down and one up; count the first one's winning starts.
from boyi import *

line(n=Int(2, 10**5))
line(h=Ints("n", 1, "n", distinct=True))


def moves(p, h, turn):
    own, other = p
    if own < 0:
        return [(other, y) for y in range(len(h)) if y != other]
    if other < 0:
        return [(other, own)]
    steps = [v for v in (own - 1, own + 1) if 0 <= v < len(h) and v != other]
    return [(other, v) for v in steps if (h[v] > h[own]) == (turn == 1)]


def output(n, solve):
    return sum(solve((x, -1)) > 0 for x in range(n))


def guess(n, h):
    left, right = [1] * n, [1] * n
    for i in range(1, n):
        left[i] += left[i - 1] * (h[i - 1] < h[i])
        right[n - 1 - i] += right[n - i] * (h[n - i] < h[n - 1 - i])
    longest = max(left + right)
    peak = any(x == y == longest for x, y in zip(left, right))
    return int(peak and longest % 2 == 1 and (left + right).count(longest) == 2)
