"""Knock down one pin, or two that stand side by side, in one of several rows."""

from boyi import *

line(n=Int(1, 1000))
line(a=Ints("n", 1, 10**9))


def start(a):
    return Sum(a)


def moves(p):
    return [Sum([x, p - d - x]) for d in (1, 2) for x in range((p - d) // 2 + 1)]


output = ("first", "second")
