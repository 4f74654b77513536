# Codeforces 1772E.
# Paint an element, reorder the painted ones, or pass; the players want opposite orders.
from itertools import permutations

from boyi import *

tests(10**5, sum_n=5 * 10**5)
line(n=Int(3, 5 * 10**5))
line(a=Ints("n", 1, "n", distinct=True))


def valid(a):
    return list(a) not in (sorted(a), sorted(a, reverse=True))


def start(a):
    return (a, 0)


def moves(p, n):
    a, painted = p
    if list(a) == sorted(a):
        return FIRST
    if list(a) == sorted(a, reverse=True):
        return SECOND
    places = [i for i in range(n) if painted >> i & 1]
    for order in permutations(places):
        b = list(a)
        for i, j in zip(places, order):
            b[i] = a[j]
        yield (b, painted)
    for i in range(n):
        yield (a, painted | 1 << i)


output = ("First", "Second", "Tie")


def guess(n, a):
    up = sum(x != i + 1 for i, x in enumerate(a))
    down = sum(x != n - i for i, x in enumerate(a))
    both = sum(x != i + 1 and x != n - i for i, x in enumerate(a))
    return True if up <= down - both else False if down < up - both else "Tie"
