# HackerRank, Nimble Game.
# Square i holds c[i] coins; move one coin to any earlier square.
from boyi import *

tests(10**4)
line(n=Int(1, 100))
line(c=Ints("n", 0, 10**9))
sample("2  5 0 2 3 0 6  4 0 0 0 0", "First Second")


def start(c):
    return c


def moves(p):
    for i, coins in enumerate(p):
        if coins > 0:
            for j in range(i):
                yield put(put(p, i, coins - 1), j, p[j] + 1)


output = ("First", "Second")


def guess(c):
    return xor(i for i, coins in enumerate(c) if coins % 2 == 1) != 0
