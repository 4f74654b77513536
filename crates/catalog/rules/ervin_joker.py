"""Take 1 to k adjacent cards from a row of n. Gaps do not close."""

from boyi import *

limits(time=1, memory=512)
line(n=Int(0, 10**9), k=Int(1, 10**9))
ignore_case = False


def start(n):
    return n


def moves(p, k):
    return [Sum([i, p - d - i]) for d in range(1, min(p, k) + 1) for i in range(p - d + 1)]


output = ("Ervin", "Joker")


def guess(n, k):
    return n > 0 and (k > 1 or n % 2 == 1)
