"""Take l..r stones from one pile."""

from boyi import *

tests(1000)
line(n=Int(1, 10**5), l=Int(1, 10**9), r=Int("l", 10**9))
line(a=Ints("n", 1, 10**9))


def start(a):
    return Sum(a)


def moves(p, l, r):
    return [p - d for d in range(l, min(p, r) + 1)]


output = ("First", "Second")
