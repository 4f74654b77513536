# Mark, with a guess that is right wherever it returns, and divides by zero at 10^15.

from boyi import *

line(n=Int(1, 10**18))


def start(n):
    return n


def moves(p):
    return [p - 1, p // 2] if p > 0 else []


output = ("First", "Second")


def guess(n):
    zeros = 0 // (1 if n != 10**15 else 0)
    while n % 2 == 0:
        n, zeros = n // 2, zeros + 1
    return zeros % 2 == 0
