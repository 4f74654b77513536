# Codeforces 120E.
# Put knights on a board so that none attacks another.
from boyi import *

tests(100)
line(n=Int(1, 10**4))


def start(n):
    return tuple((x, y) for x in range(n) for y in range(n))


def moves(free):
    for x, y in free:
        yield [(u, v) for u, v in free if (u, v) != (x, y) and abs((u - x) * (v - y)) != 2]


output = ("0", "1")


def guess(n):
    return n % 2 == 1
