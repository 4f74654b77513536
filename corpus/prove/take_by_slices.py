# Take 1 or 2 stones from one of n piles, with the next list made of slices.
from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return a


def moves(p):
    return [p[:i] + (p[i] - d,) + p[i + 1 :] for i in range(len(p)) for d in (1, 2) if d <= p[i]]


output = ("First", "Second")


def guess(a):
    return xor(x % 3 for x in a) != 0
