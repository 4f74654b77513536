# Codeforces 1899A.
# Add or subtract 1; the first player wins on making a multiple of 3 within ten moves.
from boyi import *

tests(100)
line(n=Int(1, 1000))


def start(n):
    return (n, 10)


def moves(p, turn):
    x, left = p
    if left == 0:
        return SECOND
    return [WIN if turn == 0 and y % 3 == 0 else (y, left - 1) for y in (x - 1, x + 1)]


output = ("First", "Second")


def guess(n):
    return n % 3 != 0
