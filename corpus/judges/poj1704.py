# POJ 1704.
# Slide a counter left along a strip, neither onto another nor past it.
from boyi import *

tests(20)
line(n=Int(1, 1000))
line(a=Ints("n", 1, 10**4, distinct=True))
sample("2  3 1 2 3  8 1 5 6 7 9 12 14 17", "Bob will win\nGeorgia will win")


def start(a):
    return sorted(a)


def moves(p):
    return [put(p, i, y) for i, x in enumerate(p) for y in range(p[i - 1] + 1 if i else 1, x)]


output = ("Georgia will win", "Bob will win", "Not sure")


def guess(n, a):
    cells = [0] * (n % 2) + sorted(a)
    return xor(y - x - 1 for x, y in zip(cells[::2], cells[1::2])) != 0
