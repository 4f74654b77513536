# Codeforces 1363C.
# Remove a leaf of a tree; whoever removes vertex x wins.
from boyi import *

tests(10)
line(n=Int(1, 1000), x=Int(1, "n"))
line(g=Tree("n"))


def start(n):
    return tuple(range(1, n + 1))


def moves(p, g, x):
    for i, v in enumerate(p):
        if sum(u in p for u in g[v]) <= 1:
            yield WIN if v == x else drop(p, i)


output = ("Ayush", "Ashish")


def guess(n, x, g):
    return len(g[x]) <= 1 or n % 2 == 0
