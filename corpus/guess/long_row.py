"""Take one stone from the last pile; with 300 or more piles, one may discard it instead."""

from boyi import *

tests(1000)
line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return a


def moves(p):
    if p:
        yield p[:-1] + ((p[-1] - 1,) if p[-1] > 1 else ())
    if len(p) >= 300:
        yield p[:-1]


output = ("First", "Second")
