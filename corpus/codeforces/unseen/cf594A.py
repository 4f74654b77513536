# Codeforces 594A.
# Ban points until two are left; the first player wants them close.
from boyi import *

line(n=Int(2, 2 * 10**5, step=2))
line(x=Ints("n", 0, 10**9, distinct=True))
play = "score"


def start(x):
    return sorted(x)


def moves(p):
    if len(p) == 2:
        return Score(p[0] - p[1])
    return [drop(p, i) for i in range(len(p))]


def output(value):
    return -value


def guess(n, x):
    y = sorted(x)
    return min(y[i + n // 2] - y[i] for i in range(n // 2))
