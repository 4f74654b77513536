"""Lasker's Nim: take stones from a pile, or split it in two. A position is a `Sum`."""

from boyi import *

line(n=Int(1, 100))
line(a=Ints("n", 1, 10**5))


def start(a):
    return Sum(a)


def moves(p):
    for left in range(p):
        yield left
    for left in range(1, p // 2 + 1):
        yield Sum([left, p - left])


output = ("First", "Second")
