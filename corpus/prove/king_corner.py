# A king steps left, down or both; stuck loses.
from boyi import *

line(n=Int(1, 10**9), m=Int(1, 10**9))


def start(n, m):
    return (n, m)


def moves(p):
    return [(p[0] - x, p[1] - y) for x, y in ((1, 0), (0, 1), (1, 1)) if p[0] > x and p[1] > y]


output = ("First", "Second")


def guess(n, m):
    return n % 2 == 0 or m % 2 == 0
