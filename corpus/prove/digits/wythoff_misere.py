# Wythoff's game, where whoever takes the last stone loses.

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
    for d in range(1, min(p) + 1):
        yield (x - d, y - d)


play = "misere"
output = ("First", "Second")


def guess(a, b):
    if max(a, b) <= 2:
        return (min(a, b), max(a, b)) not in [(0, 1), (2, 2)]
    d = abs(a - b)
    return min(a, b) != (d + isqrt(5 * d**2)) // 2
