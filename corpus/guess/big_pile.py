"""Take one stone, or a whole pile of at least 2500."""

from boyi import *

tests(1000)
line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return Sum(a)


def moves(p):
    return ([p - 1] if p else []) + ([0] if p >= 2500 else [])


output = ("First", "Second")
