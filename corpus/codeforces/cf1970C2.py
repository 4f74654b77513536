# Codeforces 1970C2.
# Move a stone along a tree to a vertex where it has not been.
from boyi import *

line(n=Int(2, 2 * 10**5), t=Int(1, 1))
line(g=Tree("n"))
line(u=Int(1, "n"))


def start(u):
    return (u, 0)


def moves(p, g):
    v, before = p
    return [(w, v) for w in g[v] if w != before]


output = ("Ron", "Hermione")


def guess(n, g, u):
    order, wins = [(u, 0)], [False] * (n + 1)
    for v, before in order:
        order.extend((w, v) for w in g[v] if w != before)
    for v, before in reversed(order):
        wins[before] |= not wins[v]
    return wins[u]
