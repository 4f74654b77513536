# AtCoder ARC 112 C.
# A token tours a tree depth first; a turn takes the coin under it, or else moves it.
# How many coins does the first player get?
from boyi import *

line(n=Int(2, 10**5))
line(children=Parents("n", ordered=True))
sample("5  1 2 3 1", "2")
sample("10  1 1 3 1 3 6 7 6 6", "5")
play = "score"


def start(n):
    return ((1,), set(range(1, n + 1)))


def moves(p, children):
    path, coins = p
    if not path:
        return []
    if path[-1] in coins:
        return [Gain(1, (path, coins - {path[-1]}))]
    down = [(path + (u,), coins) for u in children[path[-1]] if u in coins]
    return down or [(path[:-1], coins)]


def output(n, value):
    return (n + value) // 2


def guess(n, children):
    size, lead = [1] * (n + 1), [1] * (n + 1)
    for v in range(n, 0, -1):
        size[v] += sum(size[u] for u in children[v])
        odd = sorted(lead[u] for u in children[v] if size[u] % 2 == 1)
        even = [lead[u] for u in children[v] if size[u] % 2 == 0]
        lead[v] += sum(odd[::2]) - sum(odd[1::2]) + sum(x for x in even if x < 0)
        lead[v] += (-1) ** len(odd) * sum(x for x in even if x > 0)
    return (n + lead[1]) // 2
