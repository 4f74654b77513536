# One far pile offers a WIN, which the xor of Grundy values knows nothing of.
from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return Sum(a)


def moves(p):
    return [WIN if p == 876543210 and y == 5 else y for y in range(p)]


output = ("First", "Second")


def guess(a):
    return xor(a) != 0
