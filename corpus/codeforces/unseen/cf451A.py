# Codeforces 451A.
# Choose a crossing of a grid of sticks, and remove both sticks.
from boyi import *

line(n=Int(1, 100), m=Int(1, 100))


def start(n, m):
    return (n, m)


def moves(p):
    return [(p[0] - 1, p[1] - 1)] if min(p) > 0 else []


output = ("Akshat", "Malvika")


def guess(n, m):
    return min(n, m) % 2 == 1
