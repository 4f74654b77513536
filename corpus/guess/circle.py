"""Players take from piles in a circle, in order; an empty pile loses."""

from boyi import *

tests(1000)
line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return a


def moves(p):
    return [p[1:] + (x,) for x in range(p[0])]


output = ("First", "Second")
