# Move any number of balls one stair down, on four stairs.
from boyi import *

line(a=Ints(4, 0, 10**9))


def start(a):
    return a


def moves(p):
    for i in range(1, 4):
        for d in range(1, p[i] + 1):
            q = list(p)
            q[i] -= d
            q[i - 1] += d
            yield q


output = ("First", "Second")


def guess(a):
    return a[1] ^ a[3] != 0
