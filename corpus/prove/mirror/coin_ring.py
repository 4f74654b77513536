# Take 1 to k adjacent coins from a ring, whose gaps stay open; stuck loses.

from boyi import *

line(n=Int(1, 10**9), k=Int(1, 10))


def start(n):
    return ("ring", n)


def moves(p, k):
    shape, n = p
    for d in range(1, min(n, k) + 1):
        if shape == "ring":
            yield ("row", n - d)
        else:
            for i in range(n - d + 1):
                yield Sum([("row", i), ("row", n - d - i)])


output = ("First", "Second")


def guess(n, k):
    return n <= k or (k == 1 and n % 2 == 1)
