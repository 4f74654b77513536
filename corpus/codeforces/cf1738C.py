# Codeforces 1738C.
# Take numbers in turn; Alice wants the sum of hers to be even.
from boyi import *

tests(100)
line(n=Int(1, 100))
line(a=Ints("n", -(10**9), 10**9))


def start(a):
    return (sorted(x % 2 for x in a), 0)


def moves(p, turn):
    rest, parity = p
    if not rest:
        return SECOND if parity else FIRST
    return [(drop(rest, i), parity if turn else parity ^ x) for i, x in enumerate(rest)]


output = ("Alice", "Bob")


def guess(n, a):
    odd = sum(x % 2 for x in a)
    return odd % 4 in (0, 3) or (odd % 4 == 1 and n % 2 == 0)
