"""Subtract a divisor other than 1 and itself."""

from boyi import *

tests(1000)
line(n=Int(1, 10**9))


def start(n):
    return n


def moves(p):
    d = 2
    while d * d <= p:
        if p % d == 0:
            yield p - d
            yield p - p // d
        d += 1


output = ("First", "Second")
