# Multiply by 2 to 9; whoever reaches n wins.
from boyi import *

line(n=Int(2, 10**9))


def start(n):
    return 1


def moves(p, n):
    return [WIN if p * k >= n else p * k for k in range(2, 10)]


output = ("First", "Second")


def claim(p, n):
    while p * 18 < n:
        p *= 18
    return p * 9 >= n


def guess(n):
    p = 1
    while p * 18 < n:
        p *= 18
    return p * 9 >= n
