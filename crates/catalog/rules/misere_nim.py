"""Nim, but whoever takes the last stone loses."""

from boyi import *

limits(time=1, memory=32)
tests(474)
line(n=Int(1, 47))
line(a=Ints("n", 1, 4747))
play = "misere"
ignore_case = False


def start(a):
    return Sum(a)


def moves(p):
    return list(range(p))


output = ("John", "Brother")


def guess(a):
    return (xor(a) != 0) == (max(a) > 1)
