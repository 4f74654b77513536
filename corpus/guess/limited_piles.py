"""Take 1 to 100,000 stones from one of several piles."""

from boyi import *

line(n=Int(1, 100))
line(a=Ints("n", 1, 10**9))


def start(a):
    return Sum(a)


def moves(p):
    return range(max(0, p - 10**5), p)


output = ("Alice", "Bob")


def guess(a):
    return xor(x % 100001 for x in a) != 0
