# Nim on a sorted list from which empty piles are dropped.

from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return tuple(sorted(a))


def moves(p):
    for i, x in enumerate(p):
        for y in range(x):
            yield tuple(sorted(v for v in p[:i] + (y,) + p[i + 1 :] if v > 0))


output = ("First", "Second")


def guess(a):
    r = 0
    for x in a:
        r ^= x
    return r > 0
