# HDU 1564.
# Move a stone from a corner of an n by n board to a cell beside it that it has not visited.
from boyi import *

tests(until="0")
line(n=Int(1, 10**4))
sample("2\n0", "8600")


def start():
    return ((0, 0), {(0, 0)})


def moves(p, n):
    (x, y), seen = p
    for u, v in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)):
        if 0 <= u < n and 0 <= v < n and (u, v) not in seen:
            yield ((u, v), seen | {(u, v)})


output = ("8600", "ailyanlu")


def guess(n):
    return n % 2 == 0
