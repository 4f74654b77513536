# Take a square number of stones from one pile. No formula is known, so the guess has a table.

from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 1000))


def start(a):
    return Sum(a)


def moves(p):
    return [p - d * d for d in range(1, p + 1) if d * d <= p]


SG = [0]
for x in range(1, 1001):
    SG.append(min(set(range(50)) - {SG[x - d * d] for d in range(1, 32) if d * d <= x}))
output = ("First", "Second")


def guess(a):
    return xor(SG[x] for x in a) != 0
