"""Cram, as in Algospot's BLOCKGAME with dominoes only. A position is a tuple of strings."""

from boyi import *

line(h=Int(1, 6), w=Int(1, 6))
line(grid=Grid("h", "w", ".#"))


def start(grid):
    return grid


def fill(g, r, c):
    return put(g, r, put(g[r], c, "#"))


def moves(g, h, w):
    for r in range(h):
        for c in range(w):
            if g[r][c] == ".":
                if c + 1 < w and g[r][c + 1] == ".":
                    yield fill(fill(g, r, c), r, c + 1)
                if r + 1 < h and g[r + 1][c] == ".":
                    yield fill(fill(g, r, c), r + 1, c)


output = ("WINNING", "LOSING")
