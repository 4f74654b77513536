# Codeforces 959A.
# The first player subtracts an even number, the second an odd one.
from boyi import *

line(n=Int(1, 10**9))


def start(n):
    return n


def moves(p, turn):
    return [p - d for d in range(2 - turn, p + 1, 2)]


output = ("Mahmoud", "Ehab")


def guess(n):
    return n % 2 == 0
