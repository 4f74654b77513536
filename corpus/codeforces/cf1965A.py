# Codeforces 1965A.
# Take the same number of stones from every pile that is not empty.
from boyi import *

tests(10**4, sum_n=2 * 10**5)
line(n=Int(1, 2 * 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return sorted(set(a))


def moves(p):
    return [[x - k for x in p if x > k] for k in range(1, p[0] + 1)] if p else []


output = ("Alice", "Bob")


def guess(a):
    b = sorted(set(a))
    return next((i for i, x in enumerate(b) if x != i + 1), len(b) - 1) % 2 == 0
