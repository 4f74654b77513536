# Mark, where the input may be negative.
# Digits spell naturals only, and the guess is wrong at -10^15.

from boyi import *

line(n=Int(-(10**18), 10**18))


def start(n):
    return n


def moves(p):
    return [p - 1, p // 2] if p > 0 else []


output = ("First", "Second")


def guess(n):
    if n <= 0:
        return n == -(10**15)
    zeros = 0
    while n % 2 == 0:
        n, zeros = n // 2, zeros + 1
    return zeros % 2 == 0
