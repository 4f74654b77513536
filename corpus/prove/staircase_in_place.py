# Staircase Nim, with a list that is changed in place.

from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 0, 10**9))


def start(a):
    return tuple(a)


def moves(p):
    for i in range(len(p)):
        for d in range(1, p[i] + 1):
            q = list(p)
            q[i] -= d
            if i > 0:
                q[i - 1] += d
            yield tuple(q)


output = ("First", "Second")


def guess(n, a):
    x = 0
    for i in range(0, n, 2):
        x ^= a[i]
    return x != 0
