# Codeforces 755B.
# Say a word that you know and nobody has said: n and m words are known, c of them to both.
from boyi import *

line(n=Int(1, 1000), m=Int(1, 1000), c=Int(0, "min(n, m)"))


def start(n, m, c):
    return (n - c, m - c, c)


def moves(p):
    own, other, shared = p
    if own:
        yield (other, own - 1, shared)
    if shared:
        yield (other, own, shared - 1)


output = ("YES", "NO")


def guess(n, m, c):
    return n + c % 2 > m
