# AtCoder ABC 297 G.
# Take l to r stones from one of several piles.
from boyi import *

line(n=Int(1, 2 * 10**5), l=Int(1, 10**9), r=Int("l", 10**9))
line(a=Ints("n", 1, 10**9))
sample("3 1 2  2 3 3", "First")
sample("5 1 1  3 1 4 1 5", "Second")


def start(a):
    return Sum(a)


def moves(p, l, r):
    return [p - d for d in range(l, min(p, r) + 1)]


output = ("First", "Second")


def guess(l, r, a):
    return xor(x % (l + r) // l for x in a) != 0
