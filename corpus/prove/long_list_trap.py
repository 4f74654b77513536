# Nim, with a guess that is wrong only on lists of more than 1000 piles.
from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return Sum(a)


def moves(p):
    return list(range(p))


output = ("First", "Second")


def guess(n, a):
    return xor(a) != 0 or n > 1000
