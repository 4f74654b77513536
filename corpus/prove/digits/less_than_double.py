# First take at most m, then less than twice the last take; the last stone wins.

from boyi import *

line(n=Int(1, 10**18), m=Int(1, 10**18))


def start(n, m):
    return (n, m)


def moves(p):
    return [(p[0] - d, 2 * d - 1) for d in range(1, min(p) + 1)]


output = ("First", "Second")


def guess(n, m):
    return n & -n <= m
