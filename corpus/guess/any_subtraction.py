"""A subtraction game whose moves are part of the input. It has no closed answer."""

from boyi import *

line(n=Int(1, 100), k=Int(1, 10**5))
line(a=Ints("n", 1, "k", distinct=True, sorted=True))


def start(k):
    return k


def moves(p, a):
    return [p - x for x in a if x <= p]


output = ("First", "Second")
