# Codeforces 1834C.
# Alice changes a letter and Bob reverses a word; count the moves until the words are equal.
from boyi import *

tests(10**4, sum_n=10**5)
line(n=Int(1, 10**5))
line(s=Str("n", "abc"))
line(t=Str("n", "abc"))


def moves(p, t, turn):
    s, left = p
    if s == t:
        return FIRST
    if left == 0:
        return SECOND
    if turn == 1:
        return [(s[::-1], left - 1)]
    return [(put(s, i, c), left - 1) for i in range(len(s)) for c in "abc"]


def output(n, s, solve):
    return next(k for k in range(2 * n + 3) if solve((s, k)) > 0)


def guess(s, t):
    same = sum(x != y for x, y in zip(s, t))
    turned = sum(x != y for x, y in zip(s[::-1], t))
    return min(2 * same - same % 2, max(2, 2 * turned - 1 + turned % 2))
