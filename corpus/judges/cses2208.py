# CSES 2208, Another Game.
# Choose any heaps that are not empty, at least one, and take a coin from each.
from boyi import *

tests(2 * 10**5, sum_n=2 * 10**5)
line(n=Int(1, 2 * 10**5))
line(x=Ints("n", 1, 10**9))
sample("3  3 1 2 3  2 2 2  4 5 5 4 5", "first second first")


def start(x):
    return sorted(x)


def moves(p):
    for chosen in range(1, 2 ** len(p)):
        left = [heap - (chosen >> i & 1) for i, heap in enumerate(p)]
        yield sorted(heap for heap in left if heap)


output = ("first", "second")


def guess(x):
    return any(heap % 2 == 1 for heap in x)
