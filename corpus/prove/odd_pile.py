# Take one stone from a pile of a sum; only the total counts.
from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return Sum(a)


def moves(p):
    return [p - 1] if p else []


output = ("First", "Second")


def guess(a):
    return sum(a) % 2 == 1
