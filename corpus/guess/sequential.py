"""Take stones from the leftmost nonempty pile."""

from boyi import *

tests(1000)
line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return a


def moves(p):
    return [p[1:]] + [put(p, 0, x) for x in range(1, p[0])] if p else []


output = ("First", "Second")
