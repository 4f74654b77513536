"""No amount may be taken twice from the same pile."""

from boyi import *

tests(1000)
line(n=Int(1, 10**5))
line(a=Ints("n", 1, 60))


def start(a):
    return Sum([(x, ()) for x in a])


def moves(p):
    x, used = p
    return [
        (x - d, sorted(u for u in used + (d,) if u <= x - d))
        for d in range(1, x + 1)
        if d not in used
    ]


output = ("First", "Second")
