# Take 1 to m stones in a loop that breaks; the last stone loses.
from boyi import *

line(n=Int(1, 10**9), m=Int(1, 10**9))
play = "misere"


def start(n):
    return n


def moves(p, m):
    for d in range(1, m + 1):
        if d > p:
            break
        yield p - d


output = ("First", "Second")


def guess(n, m):
    return (n - 1) % (m + 1) != 0
