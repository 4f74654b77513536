"""Subtract a multiple of the smaller number from the larger; whoever makes a zero wins."""

from math import isqrt

from boyi import *

tests(until="0 0")
line(a=Int(1, 10**9), b=Int(1, 10**9))


def start(a, b):
    return sorted([a, b])


def moves(p):
    a, b = p
    return [sorted([a, b - k * a]) for k in range(1, b // a + 1)] if a else []


output = ("Stan wins", "Ollie wins")


def guess(a, b):
    return a == b or max(a, b) > (min(a, b) + isqrt(5 * min(a, b) ** 2)) // 2
