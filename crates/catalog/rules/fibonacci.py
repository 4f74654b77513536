"""First take any number but not all; after that, at most twice what was last taken."""

from boyi import *

limits(time=1, memory=32)
tests(until="0")
line(n=Int(2, 2**31 - 1))
ignore_case = False


def start(n):
    return (n, n - 1)


def moves(p):
    return [(p[0] - d, 2 * d) for d in range(1, min(p) + 1)]


output = ("First win", "Second win")


FIB = [1, 2]
while len(FIB) < 45:
    FIB.append(FIB[-1] + FIB[-2])


def guess(n):
    return n not in FIB
