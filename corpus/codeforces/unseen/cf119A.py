# Codeforces 119A.
# Each player must take the gcd of their own number and the heap.
from math import gcd

from boyi import *

line(a=Int(1, 100), b=Int(1, 100), n=Int(1, 100))


def start(n):
    return n


def moves(p, a, b, turn):
    take = gcd(p, b if turn else a)
    return [p - take] if take <= p else []


output = ("0", "1")


def guess(a, b, n):
    made = 0
    while n > 0:
        n -= gcd(n, b if made % 2 else a)
        made += 1
    return made % 2 == 1
