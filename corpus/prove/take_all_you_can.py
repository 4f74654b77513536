# Each move takes k stones, or all that are left. The guess rounds a float.

import math

from boyi import *

line(n=Int(1, 10**9), k=Int(1, 10**9))


def start(n):
    return n


def moves(p, k):
    return [p - min(p, k)] if p else []


output = ("First", "Second")


def guess(n, k):
    return math.ceil(n / k) % 2 == 1
