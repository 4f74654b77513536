# Codeforces 1914E1.
# Choose a colour: discard one marble of it, and the opponent discards all of theirs.
from boyi import *

tests(1000)
line(n=Int(2, 6))
line(a=Ints("n", 1, 10**9))
line(b=Ints("n", 1, 10**9))
play = "score"


def start(n):
    return tuple(range(n))


def moves(p, a, b, turn):
    return [Gain((b if turn else a)[c] - 1, drop(p, i)) for i, c in enumerate(p)]


def guess(a, b):
    order = sorted(zip(a, b), key=sum, reverse=True)
    return sum(x - 1 for x, _ in order[::2]) - sum(y - 1 for _, y in order[1::2])
