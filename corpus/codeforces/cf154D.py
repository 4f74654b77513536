# Codeforces 154D.
# Two fencers on a line step by a to b towards each other's side; landing on the other wins.
from boyi import *

line(x1=Int(-(10**9), 10**9), x2=Int(-(10**9), 10**9), a=Int(1, 10**9), b=Int("a", 10**9))


def valid(x1, x2):
    return x1 != x2


def start(x1, x2):
    return x2 - x1


def moves(p, a, b):
    if p < 0:
        return DRAW
    return [WIN if d == p else p - d for d in range(a, b + 1)]


output = ("FIRST", "SECOND", "DRAW")


def guess(x1, x2, a, b):
    rest = (x2 - x1) % (a + b)
    if x2 < x1 or not (rest == 0 or a <= rest <= b):
        return "DRAW"
    return rest != 0
