# Codeforces 1038C.
# Score a number of your own list, or remove one from the opponent's.
from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**6))
line(b=Ints("n", 1, 10**6))
play = "score"


def start(a, b):
    return (sorted(a), sorted(b))


def moves(p):
    own, other = p
    for i, x in enumerate(own):
        yield Gain(x, (other, drop(own, i)))
    for i in range(len(other)):
        yield (drop(other, i), own)


def guess(a, b):
    return sum(sorted(a + b)[1::2]) - sum(b)
