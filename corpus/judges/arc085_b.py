# AtCoder ARC 085 D (ABC 078 D).
# Draw cards and keep the last one; the first player wants the two final hands far apart.
from boyi import *

line(n=Int(1, 2000), z=Int(1, 10**9), w=Int(1, 10**9))
line(a=Ints("n", 1, 10**9))
sample("3 100 100  10 1000 100", "900")
sample("1 1 1  1000000000", "999999999")
play = "score"


def start(z, w, a):
    return (a, z, w)


def moves(p):
    deck, mine, other = p
    if not deck:
        return Score(abs(mine - other))
    return [(deck[i + 1 :], other, card) for i, card in enumerate(deck)]


def guess(n, w, a):
    return max(abs(a[-1] - w), abs(a[-1] - a[-2]) if n > 1 else 0)
