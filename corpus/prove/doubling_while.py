# Take a power of two, listed by a `while` loop.
from boyi import *

line(n=Int(1, 10**9))


def start(n):
    return n


def moves(p):
    d = 1
    while d <= p:
        yield p - d
        d *= 2


output = ("First", "Second")


def guess(n):
    return n % 3 > 0
