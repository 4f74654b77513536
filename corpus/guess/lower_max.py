"""Replace the largest by a smaller unused nonnegative number."""

from boyi import *

tests(1000)
line(n=Int(2, 10**5))
line(a=Ints("n", 0, 10**9, distinct=True, sorted=True))


def start(a):
    return a


def moves(p):
    return [sorted(p[:-1] + (x,)) for x in range(p[-1]) if x not in p]


output = ("First", "Second")
