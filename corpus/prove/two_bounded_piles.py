# Take 1 to m stones from one of two piles.
from boyi import *

line(a=Int(0, 10**9), b=Int(0, 10**9), m=Int(1, 10**9))


def start(a, b):
    return (a, b)


def moves(p, m):
    x, y = p
    return [(x - d, y) for d in range(1, min(x, m) + 1)] + [(x, y - d) for d in range(1, min(y, m) + 1)]


output = ("First", "Second")


def guess(a, b, m):
    return a % (m + 1) != b % (m + 1)
