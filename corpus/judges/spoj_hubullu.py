# SPOJ HUBULLU.
# Of the numbers 1 to n, take one with all its divisors that are left. The input says who starts.
from boyi import *

tests(10**5)
line(n=Int(1, 2 * 10**9), starter=Int(0, 1))
sample("1  1 0", "Airborne wins.")
NAMES = ("Airborne wins.", "Pagfloyd wins.")


def start(n):
    return range(1, n + 1)


def moves(p):
    return [[d for d in p if x % d != 0] for x in p]


def output(starter, value):
    return NAMES[starter if value > 0 else 1 - starter]


def guess(starter):
    return NAMES[starter]
