"""Lasker's Nim: take from a heap, or split one in two."""

from boyi import *

tests(100)
line(n=Int(1, 10**4))
line(a=Ints("n", 1, 10**9))


def start(a):
    return Sum(a)


def moves(p):
    return list(range(p)) + [Sum([x, p - x]) for x in range(1, p // 2 + 1)]


output = ("Alice", "Bob")


def guess(a):
    return xor([x + (x % 4 == 3) - (x % 4 == 0) for x in a]) != 0
