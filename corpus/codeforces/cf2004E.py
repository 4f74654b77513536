# Codeforces 2004E.
# Nim in which the number taken must be coprime to the pile.
from math import gcd

from boyi import *

tests(10**4, sum_n=3 * 10**5)
line(n=Int(1, 3 * 10**5))
line(a=Ints("n", 1, 10**7))


def start(a):
    return Sum(a)


def moves(p):
    return [p - d for d in range(1, p + 1) if gcd(p, d) == 1]


output = ("Alice", "Bob")


def guess(a):
    top = max(a)
    values, primes = [0, 1] + [None] * (top - 1), 0
    for x in range(2, top + 1):
        if values[x] is None:
            primes += 1
            for y in range(x, top + 1, x):
                if values[y] is None:
                    values[y] = primes if x > 2 else 0
    return xor(values[x] for x in a) != 0
