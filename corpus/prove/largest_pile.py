# Take one stone from the largest pile. The rules keep the piles sorted, and read the last.

from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return sorted(a)


def moves(p):
    return [sorted(p[:-1] + (p[-1] - 1,))] if p[-1] > 0 else []


output = ("First", "Second")


def guess(a):
    return sum(a) % 2 == 1
