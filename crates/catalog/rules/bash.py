"""Take 1 to m from a pile of n."""

from boyi import *

limits(time=1, memory=32)
tests(100)
line(n=Int(1, 1000), m=Int(1, 1000))
ignore_case = False


def start(n):
    return n


def moves(p, m):
    return [p - d for d in range(1, min(p, m) + 1)]


output = ("first", "second")


def guess(n, m):
    return n % (m + 1) != 0
