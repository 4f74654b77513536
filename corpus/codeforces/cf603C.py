# Codeforces 603C.
# Take one from a pile, or turn a pile of 2x into k piles of x.
from boyi import *

line(n=Int(1, 10**5), k=Int(1, 10**9))
line(a=Ints("n", 1, 10**9))


def start(a):
    return Sum(a)


def moves(p, k):
    if p > 0:
        yield p - 1
        if p % 2 == 0:
            yield Sum([p // 2] * k)


output = ("Kevin", "Nicky")


def guess(k, a):
    def value(x):
        if k % 2 == 0:
            return x if x < 3 else 1 - x % 2
        if x < 5:
            return (0, 1, 0, 1, 2)[x]
        return 0 if x % 2 else 2 if value(x // 2) == 1 else 1

    return xor(value(x) for x in a) != 0
