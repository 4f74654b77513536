# AtCoder AGC 002 E.
# Eat the largest pile, or one candy from every pile; whoever eats the last candy loses.
from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))
sample("2  1 3", "First")
sample("3  1 2 3", "Second")
play = "misere"


def start(a):
    return sorted(a)


def moves(p):
    if not p:
        return []
    return [p[:-1], [x - 1 for x in p if x > 1]]


output = ("First", "Second")


def guess(a):
    a = sorted(a, reverse=True)
    side = sum(x > i for i, x in enumerate(a))
    return (a[side - 1] - side) % 2 == 1 or a[side:].count(side) % 2 == 1
