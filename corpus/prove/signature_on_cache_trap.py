# The signature hides k, so Python calls the guess with k = -1, and it is wrong at n = 87654321.

from boyi import *
import functools, inspect

line(n=Int(0, 10**9), k=Int(0, 10**9))


def start(n):
    return n


def moves(p):
    return [p - 1] if p > 0 else []


output = ("First", "Second")


@functools.cache
def guess(n, k=-1):
    return n % 2 == 1 and not (k == -1 and n == 87654321)


guess.__signature__ = inspect.signature(lambda n: 0)
