"""Move a chip from cell n left by 1, 2 or k, never below 0."""

from boyi import *

limits(time=2, memory=256)
tests(100)
line(n=Int(0, 10**9), k=Int(3, 10**9))
ignore_case = False


def start(n):
    return n


def moves(p, k):
    return [p - d for d in (1, 2, k) if d <= p]


output = ("Alice", "Bob")


def guess(n, k):
    r = n if k % 3 else n % (k + 1)
    return r % 3 != 0 or r == k
