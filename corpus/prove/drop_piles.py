# Take a whole pile, or make a pile smaller; empty piles are dropped.
from boyi import *

line(n=Int(1, 3))
line(a=Ints("n", 1, 10**9))


def start(a):
    return sorted(a)


def moves(p):
    return [sorted(x for x in put(p, i, y) if x) for i in range(len(p)) for y in range(p[i])]


output = ("First", "Second")


def guess(a):
    return xor(a) != 0
