# AtCoder AGC 010 F.
# Take a stone from under the token, then move it along an edge. Which starting vertices win?
from boyi import *

line(n=Int(2, 3000))
line(a=Ints("n", 0, 10**9))
line(tree=Tree("n"))
sample("3  1 2 3  1 2  2 3", "2")
sample("5  5 4 1 2 3  1 2  1 3  2 4  2 5", "1 2")


def moves(p, tree):
    v, stones = p
    if stones[v - 1] == 0:
        return []
    return [(u, put(stones, v - 1, stones[v - 1] - 1)) for u in tree[v]]


def output(n, a, solve):
    return [v for v in range(1, n + 1) if solve((v, a)) > 0]


def guess(n, a, tree):
    wins = set()
    for v in sorted(range(1, n + 1), key=lambda v: a[v - 1]):
        if any(a[u - 1] < a[v - 1] and u not in wins for u in tree[v]):
            wins.add(v)
    return sorted(wins)
