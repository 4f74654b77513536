# Kayles on two rows. The mirror rule says that equal rows are lost, and nothing of the rest.
# Wrong at 1 4, where the second player wins.

from boyi import *

line(a=Int(0, 10**9), b=Int(0, 10**9))


def start(a, b):
    return Sum([a, b])


def moves(p):
    return [Sum([i, p - d - i]) for d in (1, 2) for i in range(p - d + 1)]


output = ("First", "Second")


def guess(a, b):
    return a != b
