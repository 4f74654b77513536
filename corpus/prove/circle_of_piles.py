# Codeforces 1695B: take from each pile in turn, round a circle. The guess is wrong once a pile is empty.

from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return a


def moves(p):
    return [p[1:] + (x,) for x in range(p[0])]


output = ("First", "Second")


def guess(n, a):
    return n % 2 == 1 or a.index(min(a)) % 2 == 1
