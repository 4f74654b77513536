# Break a bar along a line; stuck loses.
from boyi import *

line(n=Int(1, 10**9), m=Int(1, 10**9))


def start(n, m):
    return n * m - 1


def moves(p):
    return [p - 1] if p > 0 else []


output = ("First", "Second")


def guess(n, m):
    return n * m % 2 == 0
