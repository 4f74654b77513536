"""Codeforces 1190B: the stone game of the catalog."""

from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 0, 10**9))


def start(a):
    return tuple(sorted(a))


def moves(p):
    after = [tuple(sorted(put(p, i, x - 1))) for i, x in enumerate(p) if x]
    return [q for q in after if len(set(q)) == len(q)]


output = ("sjfnb", "cslnb")
