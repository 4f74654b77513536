# Codeforces 1383B.
# Take numbers in turn; the greater xor wins.
from boyi import *

tests(10**4, sum_n=10**5)
line(n=Int(1, 10**5))
line(a=Ints("n", 0, 10**9))


def start(a):
    return (sorted(a), 0, 0)


def moves(p):
    rest, own, other = p
    if not rest:
        return DRAW if own == other else WIN if own > other else LOSE
    return [(drop(rest, i), other, own ^ x) for i, x in enumerate(rest)]


output = ("WIN", "LOSE", "DRAW")


def guess(n, a):
    if xor(a) == 0:
        return "DRAW"
    ones = sum(x >> (xor(a).bit_length() - 1) & 1 for x in a)
    return ones % 4 == 1 or n % 2 == 0
