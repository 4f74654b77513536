"""Take 1 to k stones from one of several heaps."""

from boyi import *

line(n=Int(1, 10**5), k=Int(1, 10**9))
line(a=Ints("n", 1, 10**18))


def start(a):
    return Sum(a)


def moves(p, k):
    return range(max(0, p - k), p)


output = ("first", "second")


def guess(a, k):
    return xor([x % (k + 1) for x in a]) != 0
