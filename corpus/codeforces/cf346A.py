# Codeforces 346A.
# Add to a set the difference of two of its numbers.
from functools import reduce
from math import gcd

from boyi import *

line(n=Int(2, 100))
line(a=Ints("n", 1, 10**9, distinct=True))


def start(a):
    return sorted(a)


def moves(p):
    return [sorted(p + (y - x,)) for x in p for y in p if x < y and y - x not in p]


output = ("Alice", "Bob")


def guess(n, a):
    return (max(a) // reduce(gcd, a) - n) % 2 == 1
