# Codeforces 2123D.
# Alice clears any k places and Bob sets k in a row; she wants all zeros.
from itertools import combinations

from boyi import *

tests(10**4, sum_n=2 * 10**5)
line(n=Int(2, 2 * 10**5), k=Int(1, "n - 1"))
line(s=Str("n", "01"))


def start(s):
    return int(s, 2)


def moves(p, n, k, turn):
    if p == 0:
        return FIRST
    if turn == 1:
        return [p | ((1 << k) - 1) << i for i in range(n - k + 1)]
    return [p & ~sum(1 << i for i in places) for places in combinations(range(n), k)]


output = ("Alice", "Bob", "Bob")


def guess(n, k, s):
    return s.count("1") <= k or n < 2 * k
