# Codeforces 630R.
# Paint cells of a square so that no two painted cells share a side.
from boyi import *

line(n=Int(1, 10**18))


def start(n):
    return tuple((x, y) for x in range(n) for y in range(n))


def moves(free):
    for x, y in free:
        yield [(u, v) for u, v in free if abs(u - x) + abs(v - y) > 1]


output = ("1", "2")


def guess(n):
    return n % 2 == 1
