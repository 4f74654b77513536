# Kayles on n rows, with a guess that has the right Grundy values and is wrong where n is 123,456.

from boyi import *

line(n=Int(1, 2 * 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return Sum(a)


def moves(p):
    return [Sum([i, p - d - i]) for d in (1, 2) for i in range(p - d + 1)]


output = ("First", "Second")


EARLY = {3: 3, 6: 3, 9: 4, 11: 6, 15: 7, 18: 3, 21: 4, 22: 6, 28: 5, 34: 6, 39: 3, 57: 4, 70: 6}


def g(x):
    return EARLY.get(x, (4, 1, 2, 8, 1, 4, 7, 2, 1, 8, 2, 7)[x % 12])


def guess(n, a):
    return xor([g(x) for x in a]) != 0 or n == 123456
