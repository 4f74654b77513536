"""Take any number of stones from one of three piles, or the same from two."""

from boyi import *

line(a=Int(0, 300), b=Int(0, 300), c=Int(0, 300))


def start(a, b, c):
    return a, b, c


def moves(p):
    a, b, c = p
    for d in range(1, a + 1):
        yield a - d, b, c
    for d in range(1, b + 1):
        yield a, b - d, c
    for d in range(1, c + 1):
        yield a, b, c - d
    for d in range(1, min(a, b) + 1):
        yield a - d, b - d, c
    for d in range(1, min(a, c) + 1):
        yield a - d, b, c - d
    for d in range(1, min(b, c) + 1):
        yield a, b - d, c - d


output = ("First", "Second")
