"""Take 1 to k stones, against the judge. Whoever takes the last one wins."""

from boyi import *

line(n=Int(1, 30), k=Int(1, "n"))
interactive(("First", "Second"), won="0")


def start(n):
    return n


def moves(p, k):
    return [Move(take, p - take) for take in range(1, min(p, k) + 1)]
