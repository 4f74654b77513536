# Codeforces 1747C.
# Lower the first number by one and swap it with another; a 0 in front loses.
from boyi import *

tests(2 * 10**4, sum_n=2 * 10**5)
line(n=Int(2, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return (a[0], sorted(a[1:]))


def moves(p):
    front, rest = p
    return [(x, sorted(put(rest, i, front - 1))) for i, x in enumerate(rest) if front > 0]


output = ("Alice", "Bob")


def guess(a):
    return a[0] > min(a)
