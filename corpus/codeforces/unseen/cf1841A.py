# Codeforces 1841A.
# From n ones, replace several equal numbers by their sum; whoever cannot move wins.
from boyi import *

tests(99)
line(n=Int(2, 100))
play = "misere"


def start(n):
    return [1] * n


def moves(p):
    for i, x in enumerate(p):
        for j in range(i + 2, len(p) + 1):
            if p[j - 1] == x:
                yield sorted(p[:i] + p[j:] + (x * (j - i),))


output = ("Alice", "Bob")


def guess(n):
    return n >= 5
