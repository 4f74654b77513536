# Codeforces 293A.
# Players pick places of two binary words, and count the ones of their own word.
from boyi import *

line(n=Int(1, 10**6))
line(s=Str("2 * n", "01"))
line(t=Str("2 * n", "01"))
play = "score"


def start(s, t):
    return sorted((int(x), int(y)) for x, y in zip(s, t))


def moves(p, turn):
    return [Gain(p[i][turn], drop(p, i)) for i in range(len(p))]


output = ("First", "Second", "Draw")


def guess(s, t):
    order = sorted(zip(s, t), key=lambda pair: -pair.count("1"))
    lead = sum(int(x) for x, _ in order[::2]) - sum(int(y) for _, y in order[1::2])
    return "Draw" if lead == 0 else lead > 0
