# Codeforces 1382B.
# Nim in which stones are taken from the first pile that is not empty.
from boyi import *

tests(1000, sum_n=10**5)
line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return a


def moves(p):
    if p:
        yield p[1:]
        for x in range(1, p[0]):
            yield put(p, 0, x)


output = ("First", "Second")


def guess(n, a):
    return next((i for i, x in enumerate(a) if x > 1), n - 1) % 2 == 0
