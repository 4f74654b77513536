# POJ 1740.
# Take stones from a pile, then hand any of its other stones to piles that are not empty.
from boyi import *

tests(until="0")
line(n=Int(1, 10))
line(a=Ints("n", 1, 100))
sample("3\n2 1 3\n2\n1 1\n0", "1\n0")


def start(a):
    return sorted(a)


def spread(piles, most):
    if not piles:
        yield ()
        return
    for given in range(most + 1):
        for rest in spread(piles[1:], most - given):
            yield (piles[0] + given, *rest)


def moves(p):
    for i, pile in enumerate(p):
        for after in spread(put(p, i, 0), pile - 1):
            yield sorted(x for x in after if x)


output = ("1", "0")


def guess(a):
    a = sorted(a)
    return a[::2] != a[1::2]
