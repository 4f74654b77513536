# Codeforces 2002B.
# Each removes ends of their own permutation; Bob wants the last elements to be equal.
from boyi import *

tests(10**4, sum_n=3 * 10**5)
line(n=Int(1, 3 * 10**5))
line(a=Ints("n", 1, "n", distinct=True))
line(b=Ints("n", 1, "n", distinct=True))


def start(a, b):
    return (a, b)


def moves(p):
    own, other = p
    if len(own) == 1:
        return SECOND if own == other else FIRST
    return [(other, own[1:]), (other, own[:-1])]


output = ("Alice", "Bob")


def guess(a, b):
    return a != b and a != b[::-1]
