"""Divide by an odd divisor above 1, or subtract 1 if above 1."""

from boyi import *

tests(1000)
line(n=Int(1, 10**9))


def start(n):
    return n


def moves(p):
    if p > 1:
        yield p - 1
    d = 1
    while d * d <= p:
        if p % d == 0:
            for e in (d, p // d):
                if e > 1 and e % 2:
                    yield p // e
        d += 1


output = ("First", "Second")
