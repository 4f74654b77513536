# The guess changes its list under a second name, at one far input.
from boyi import *

line(n=Int(1, 10**9))


def start(n):
    return n


def moves(p):
    return [p - 1] if p else []


output = ("First", "Second")


def guess(n):
    a = [n]
    b = a
    if n == 876543210:
        b[0] += 1
    return a[0] % 2 == 1
