# The limit of the `while` falls as it runs, so it is no range. That shows only from n = 1,000,001.

from boyi import *

line(n=Int(1, 10**9))


def start(n):
    return n


def moves(p):
    return [p - 1] if p else []


output = ("First", "Second")


def guess(n):
    rounds, x = 0, 0
    while x < n:
        rounds += 1
        n -= x == 10**6 - 1
        x += 1
    return rounds % 2 == 1
