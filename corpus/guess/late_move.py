"""Take 1, 2 or 999: multiples of 3 lose until the long move first applies."""

from boyi import *

line(n=Int(0, 10**9))


def start(n):
    return n


def moves(p):
    return [p - d for d in (1, 2, 999) if d <= p]


output = ("first", "second")


def guess(n):
    return n % 1000 % 3 != 0 or n % 1000 == 999
