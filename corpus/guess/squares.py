"""Subtract a square. No closed answer is known."""

from math import isqrt

from boyi import *

line(n=Int(0, 10**5))


def start(n):
    return n


def moves(p):
    return [p - d * d for d in range(1, isqrt(p) + 1)]


output = ("true", "false")
