# Codeforces 1931E.
# Anna reverses a number and Sasha joins two; Sasha wants the last to have over m digits.
from boyi import *

tests(10**4, sum_n=2 * 10**5)
line(n=Int(1, 2 * 10**5), m=Int(0, 2 * 10**6))
line(a=Ints("n", 1, 10**9))


def start(a):
    return sorted(str(x) for x in a)


def moves(p, m, turn):
    if turn == 0:
        return [sorted(put(p, i, x[::-1].lstrip("0"))) for i, x in enumerate(p)]
    if len(p) == 1:
        return SECOND if len(p[0]) > m else FIRST
    pairs = [(i, j) for i in range(len(p)) for j in range(len(p) - 1)]
    return [sorted(put(drop(p, i), j, p[i] + drop(p, i)[j])) for i, j in pairs]


output = ("Anna", "Sasha")


def guess(m, a):
    zeros = sorted((len(str(x)) - len(str(x).rstrip("0")) for x in a), reverse=True)
    return sum(len(str(x)) for x in a) - sum(zeros[::2]) <= m
