"""Moore's Nim: take any positive number of stones from one heap or from two."""

from boyi import *

line(n=Int(1, 10**4))
line(a=Ints("n", 1, 10**9))


def start(a):
    return sorted(a)


def moves(p):
    pairs = [(i, j) for j in range(len(p)) for i in range(j)]
    one = [put(p, i, x) for i in range(len(p)) for x in range(p[i])]
    two = [put(put(p, i, x), j, y) for i, j in pairs for x in range(p[i]) for y in range(p[j])]
    return [sorted(q) for q in one + two]


output = ("first", "second")


def guess(a):
    return any(sum(x >> bit & 1 for x in a) % 3 for bit in range(30))
