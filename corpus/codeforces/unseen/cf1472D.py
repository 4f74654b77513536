# Codeforces 1472D.
# Take numbers in turn; Alice scores the even ones and Bob the odd ones.
from boyi import *

tests(10**4, sum_n=2 * 10**5)
line(n=Int(1, 2 * 10**5))
line(a=Ints("n", 1, 10**9))
play = "score"


def start(a):
    return sorted(a)


def moves(p, turn):
    return [Gain(x if x % 2 == turn else 0, drop(p, i)) for i, x in enumerate(p)]


output = ("Alice", "Bob", "Tie")


def guess(a):
    b = sorted(a, reverse=True)
    lead = sum(x for x in b[::2] if x % 2 == 0) - sum(x for x in b[1::2] if x % 2 == 1)
    return "Tie" if lead == 0 else lead > 0
