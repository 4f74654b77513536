"""Take the same amount from every nonempty pile."""

from boyi import *

tests(1000)
line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return sorted(set(a))


def moves(p):
    return [[x - k for x in p if x > k] for k in range(1, p[0] + 1)] if p else []


output = ("First", "Second")
