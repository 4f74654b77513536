# Lasker's Nim: take from a pile, or split it in two.
from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return Sum(a)


def moves(p):
    return list(range(p)) + [Sum([i, p - i]) for i in range(1, p)]


output = ("First", "Second")


def guess(a):
    return xor([x - 1 if x % 4 == 0 else x + 1 if x % 4 == 3 else x for x in a]) != 0
