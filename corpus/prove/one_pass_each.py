# Nim in which each pile allows one pass. The guess says nothing of a pile whose pass is used.

from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return Sum([(x, True) for x in a])


def moves(p):
    x, may_pass = p
    for left in range(x):
        yield (left, may_pass)
    if x > 0 and may_pass:
        yield (x, False)


output = ("First", "Second")


def guess(a):
    return xor(x + 1 if x % 2 else x - 1 for x in a) != 0
