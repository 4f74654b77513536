# HackerRank, Tower Breakers, Revisited!
# Cut one tower down to a smaller divisor of its height.
from boyi import *

tests(100)
line(n=Int(1, 100))
line(h=Ints("n", 1, 10**6))
sample("2  2 1 2  3 1 2 3", "1 2")


def start(h):
    return Sum(h)


def moves(p):
    return [d for d in range(1, p) if p % d == 0]


output = ("1", "2")


def guess(h):
    total = 0
    for x in h:
        primes, d = 0, 2
        while d * d <= x:
            if x % d == 0:
                primes, x = primes + 1, x // d
            else:
                d += 1
        total ^= primes + (x > 1)
    return total != 0
