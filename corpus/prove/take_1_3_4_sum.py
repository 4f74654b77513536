# Take 1, 3 or 4 stones from one of n piles.
from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return Sum(a)


def moves(p):
    return [p - d for d in {1, 3, 4} if d <= p]


output = ("First", "Second")


def guess(a):
    return xor((0, 1, 0, 1, 2, 3, 2)[x % 7] for x in a) > 0
