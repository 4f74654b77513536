# HackerRank, Gaming Array.
# Remove the largest number and all that follows it.
from boyi import *

tests(100, sum_n=10**5)
line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9, distinct=True))
sample("2  5 5 2 6 3 4  2 3 1", "ANDY BOB")


def start(a):
    return a


def moves(p):
    return [p[: p.index(max(p))]] if p else []


output = ("BOB", "ANDY")


def guess(a):
    records, highest = 0, 0
    for x in a:
        if x > highest:
            records, highest = records + 1, x
    return records % 2 == 1
