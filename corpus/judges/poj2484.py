# POJ 2484.
# Take one coin, or two that touch, from a circle. Gaps do not close.
from boyi import *

tests(until="0")
line(n=Int(1, 10**6))
sample("1\n2\n3\n0", "Alice\nAlice\nBob")


def start(n):
    return ("circle", n)


def moves(p):
    shape, size = p
    for take in (1, 2):
        if shape == "row":
            for i in range(size - take + 1):
                yield Sum([("row", i), ("row", size - take - i)])
        elif take <= size:
            yield ("row", size - take)


output = ("Alice", "Bob")


def guess(n):
    return n <= 2
