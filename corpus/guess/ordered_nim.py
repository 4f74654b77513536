"""Take any number of stones from the first heap that is not empty."""

from boyi import *

tests(1000, sum_n=10**5)
line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return a


def moves(p):
    return [p[1:]] + [put(p, 0, x) for x in range(1, p[0])] if p else []


output = ("First", "Second")


def guess(a):
    return next((i for i, x in enumerate(a) if x > 1), len(a) - 1) % 2 == 0
