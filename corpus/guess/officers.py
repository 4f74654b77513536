"""Take one counter and leave the rest of its heap in one or two. No closed answer is known."""

from boyi import *

line(n=Int(1, 10**5))


def start(n):
    return n


def moves(p):
    return [Sum([x, p - 1 - x]) for x in range((p + 1) // 2)] if p > 1 else []


output = ("first", "second")
