# The last element falls with every move, but for ever, so no one wins.

from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 0, 10**9))


def start(a):
    return a


def moves(p):
    return [put(p, len(p) - 1, p[-1] - 1)]


output = ("First", "Second", "Draw")


def guess(a):
    return a[-1] % 2 == 1
