# Codeforces 2123A.
# From 0 to n - 1, Alice erases a number and Bob one that makes the sum 3 modulo 4.
from boyi import *

tests(100)
line(n=Int(1, 100))


def start(n):
    return (sorted(x % 4 for x in range(n)), -1)


def moves(p, turn):
    rest, last = p
    return [(drop(rest, i), x) for i, x in enumerate(rest) if turn == 0 or (last + x) % 4 == 3]


output = ("Alice", "Bob")


def guess(n):
    return n % 4 != 0
