"""Luogu P6560, for one start: move a token on a graph with cycles. Endless play is a draw."""

from boyi import *

line(n=Int(2, 5 * 10**5), m=Int(1, 10**6), s=Int(1, "n"))
line(g=Graph("n", "m", directed=True, simple=False))


def start(s):
    return s


def moves(p, g):
    return g[p]


output = ("Win", "Lose", "Draw")
