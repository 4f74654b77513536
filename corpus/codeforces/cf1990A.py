# Codeforces 1990A.
# Take a number that is at least the last one taken.
from boyi import *

tests(1000)
line(n=Int(2, 50))
line(a=Ints("n", 1, "n"))


def start(a):
    return (a, 0)


def moves(p):
    a, last = p
    return [(drop(a, i), x) for i, x in enumerate(a) if x >= last]


output = ("YES", "NO")


def guess(a):
    return any(a.count(x) % 2 for x in a)
