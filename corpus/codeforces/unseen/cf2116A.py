# Codeforces 2116A.
# While your knight lives, it takes a point from the opponent or from their knight.
from boyi import *

tests(10**4)
line(a=Int(1, 10**9), b=Int(1, 10**9), c=Int(1, 10**9), d=Int(1, 10**9))


def start(a, b, c, d):
    return (a, b, c, d)


def moves(p):
    own, other, knight, enemy = p
    if own == 0:
        return LOSE
    if knight == 0:
        return [(other, own, enemy, knight)]
    return [(other - 1, own, enemy, knight), (other, own, max(enemy - 1, 0), knight)]


output = ("Gellyfish", "Flower", "Draw")


def guess(a, b, c, d):
    return min(a, c) >= min(b, d)
