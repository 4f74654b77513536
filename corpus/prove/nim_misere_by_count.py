# Nim in which the last stone loses, with the guess as editorials write it.
from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))
play = "misere"


def start(a):
    return Sum(a)


def moves(p):
    return list(range(p))


output = ("First", "Second")


def guess(n, a):
    if all(x == 1 for x in a):
        return n % 2 == 0
    return xor(a) != 0
