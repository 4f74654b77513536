"""Take any number from one of two piles, or the same number from both."""

from math import isqrt

from boyi import *

limits(time=1, memory=32)
tests(EOF)
line(a=Int(0, 10**9), b=Int(0, 10**9))
ignore_case = False


def start(a, b):
    return (a, b)


def moves(p):
    x, y = p
    for d in range(1, x + 1):
        yield (x - d, y)
    for d in range(1, y + 1):
        yield (x, y - d)
    for d in range(1, min(p) + 1):
        yield (x - d, y - d)


output = ("1", "0")


def guess(a, b):
    d = abs(a - b)
    return min(a, b) != (d + isqrt(5 * d * d)) // 2
