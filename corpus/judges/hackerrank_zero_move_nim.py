# HackerRank, Zero-Move Nim.
# Nim in which each pile, while it is not empty, allows one move that takes nothing.
from boyi import *

tests(10)
line(n=Int(1, 10))
line(a=Ints("n", 1, 2**30 - 1))
sample("2  2 1 2  2 2 2", "W L")


def start(a):
    return Sum([(x, True) for x in a])


def moves(p):
    x, may_pass = p
    for left in range(x):
        yield (left, may_pass)
    if x > 0 and may_pass:
        yield (x, False)


output = ("W", "L")


def guess(a):
    return xor(x + 1 if x % 2 else x - 1 for x in a) != 0
