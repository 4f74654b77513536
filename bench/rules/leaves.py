"""Remove a leaf of a tree; whoever removes vertex 1 wins. A position is a set of vertices."""

from boyi import *

line(n=Int(2, 40))
line(g=Tree("n"))


def start(n):
    return set(range(1, n + 1))


def moves(p, g):
    for v in p:
        if sum(u in p for u in g[v]) <= 1:
            yield WIN if v == 1 else p - {v}


output = ("First", "Second")
