"""Take one stone from either of two piles; drawn if 600 moves do not decide it."""

from boyi import *

tests(1000)
line(a=Int(0, 10**9), b=Int(0, 10**9))


def start(a, b):
    return (a, b, 0)


def moves(p):
    a, b, t = p
    if a + b and t == 600:
        return DRAW
    return [(x, y, t + 1) for x, y in ((a - 1, b), (a, b - 1)) if min(x, y) >= 0]


output = ("First", "Second", "Draw")
