# Take 1 to 100,000 adjacent coins from a ring, whose gaps stay open; stuck loses.
# The winner changes far beyond what search reaches.

from boyi import *

line(n=Int(1, 10**18))

MOST = 10**5


def start(n):
    return ("ring", n)


def moves(p):
    shape, n = p
    for d in range(1, min(n, MOST) + 1):
        if shape == "ring":
            yield ("row", n - d)
        else:
            for i in range(n - d + 1):
                yield Sum([("row", i), ("row", n - d - i)])


output = ("First", "Second")


def guess(n):
    return n <= MOST
