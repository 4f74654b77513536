# Codeforces 705B.
# Split a cycle in two; say who wins after each cycle is added.
from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def moves(p):
    return [Sum([x, p - x]) for x in range(1, p)]


def output(a, solve):
    return [[1 if solve(Sum(a[: i + 1])) > 0 else 2] for i in range(len(a))]


def guess(a):
    lines, total = [], 0
    for x in a:
        total += x - 1
        lines.append([1 if total % 2 else 2])
    return lines
