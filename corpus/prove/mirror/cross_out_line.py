# Cross out a whole row or column of a board, which splits it in two; stuck loses.

from boyi import *

line(h=Int(1, 10**9), w=Int(1, 10**9))


def start(h, w):
    return (h, w)


def moves(p):
    h, w = p
    if h > 0 and w > 0:
        for i in range(h):
            yield Sum([(i, w), (h - 1 - i, w)])
        for j in range(w):
            yield Sum([(h, j), (h, w - 1 - j)])


output = ("First", "Second")


def guess(h, w):
    return h % 2 == 1 or w % 2 == 1
