# Codeforces 1672A.
# Chop a log in two.
from boyi import *

tests(100)
line(n=Int(1, 50))
line(a=Ints("n", 1, 50))


def start(a):
    return Sum(a)


def moves(p):
    return [Sum([x, p - x]) for x in range(1, p)]


output = ("errorgorn", "maomao90")


def guess(n, a):
    return (sum(a) - n) % 2 == 1
