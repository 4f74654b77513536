"""Take any number from one pile."""

from boyi import *

limits(time=1, memory=512)
tests(2 * 10**5, sum_n=2 * 10**5)
line(n=Int(1, 2 * 10**5))
line(a=Ints("n", 1, 10**9))
ignore_case = False


def start(a):
    return Sum(a)


def moves(p):
    return list(range(p))


output = ("first", "second")


def guess(a):
    return xor(a) != 0
