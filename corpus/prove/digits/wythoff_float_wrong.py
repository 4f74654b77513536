# Wythoff's game up to 10^18, with the golden ratio as a float.
# A float has 53 bits, so it is wrong at large lost positions.

from boyi import *

line(a=Int(0, 10**18), b=Int(0, 10**18))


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


output = ("First", "Second")


def guess(a, b):
    return min(a, b) != int(abs(a - b) * (1 + 5**0.5) / 2)
