# Euclid's game, whose moves are listed by a `while` loop.

from boyi import *

line(n=Int(1, 10**9), m=Int(1, 10**9))


def start(n, m):
    return tuple(sorted((n, m)))


def moves(p):
    a, b = p
    if a > 0:
        x = b - a
        while x >= 0:
            yield tuple(sorted((a, x)))
            x -= a


output = ("First", "Second")


def guess(n, m):
    a, b = sorted((n, m))
    return a == b or b * b > a * (a + b)
