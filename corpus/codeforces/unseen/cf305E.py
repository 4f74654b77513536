# Codeforces 305E.
# Cut out a letter whose two neighbours are equal.
from boyi import *

line(s=Str((1, 5000), "abcdefghijklmnopqrstuvwxyz"))


def start(s):
    return Sum([s])


def moves(p):
    return [Sum([p[:i], p[i + 1 :]]) for i in range(1, len(p) - 1) if p[i - 1] == p[i + 1]]


output = ("First", "Second")


def guess(s):
    values = [0, 1]
    for size in range(2, 136):
        seen = {values[max(i - 1, 0)] ^ values[max(size - 2 - i, 0)] for i in range(size)}
        values.append(min(set(range(20)) - seen))
    marks = "".join("1" if x == y else " " for x, y in zip(s, s[2:]))
    return xor(values[x if x < 136 else 102 + x % 34] for x in map(len, marks.split())) != 0
