# Take 1 to m coins from a pile of at most 2m and keep them.
from boyi import *

line(m=Int(1, 10**9), n=Int(0, "2 * m"))
play = "score"


def start(n):
    return n


def moves(p, m):
    return [Gain(d, p - d) for d in range(1, min(p, m) + 1)]


def guess(n, m):
    return n if n <= m else 2 * m - n
