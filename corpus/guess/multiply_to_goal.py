"""Multiply by 2 to 9, starting from 1; whoever reaches n wins."""

from boyi import *

tests(EOF)
line(n=Int(2, 2**32 - 1))


def start():
    return 1


def moves(p, n):
    return [WIN if p * k >= n else p * k for k in range(2, 10)]


output = ("Stan wins.", "Ollie wins.")


def guess(n):
    while n > 18:
        n = -(-n // 18)
    return n <= 9
