# Wythoff's game, where the amounts taken from both piles may differ by one.

from math import isqrt

from boyi import *

line(a=Int(0, 10**9), b=Int(0, 10**9))


def start(a, b):
    return (a, b)


def moves(p):
    x, y = p
    for d in range(1, x + 1):
        yield (x - d, y)
    for d in range(1, y + 1):
        yield (x, y - d)
    for d in range(1, x + 1):
        for e in range(max(1, d - 1), min(y, d + 1) + 1):
            yield (x - d, y - e)


output = ("First", "Second")


def guess(a, b):
    d = abs(a - b) // 2
    return (a - b) % 2 != 0 or min(a, b) != isqrt(2 * d * d)
