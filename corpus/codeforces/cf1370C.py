# Codeforces 1370C.
# Divide by an odd divisor above 1, or subtract 1 from a number above 1.
from boyi import *

tests(100)
line(n=Int(1, 10**9))


def start(n):
    return n


def moves(p):
    if p > 1:
        yield p - 1
    for d in range(3, p + 1, 2):
        if p % d == 0:
            yield p // d


output = ("Ashishgup", "FastestFinger")


def guess(n):
    if n <= 2 or n % 2 == 1:
        return n != 1
    if n % 4 == 0:
        return n & (n - 1) != 0
    return any(n // 2 % d == 0 for d in range(3, int((n // 2) ** 0.5) + 1))
