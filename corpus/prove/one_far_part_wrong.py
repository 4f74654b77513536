# Wrong for a pile of 99,991, which is won. `moves` uses `str`, so only search can tell.

from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**5))


def start(a):
    return Sum(a)


def moves(p):
    return [p - 1] if "0" not in str(p % 7) else []


output = ("First", "Second")


def guess(a):
    return xor(x % 7 % 2 if x * x != 9998200081 else 0 for x in a) != 0
