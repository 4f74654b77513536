# A generator is read twice, and is empty the second time, at one far input.
from boyi import *

line(n=Int(1, 10**9))


def start(n):
    return n


def moves(p):
    return [p - 1] if p else []


output = ("First", "Second")


def guess(n):
    g = (x for x in (n,))
    if n == 876543211:
        sum(g)
    return sum(g) % 2 == 1
