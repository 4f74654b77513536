# AtCoder AGC 033 C.
# Clear a vertex that has coins; all other coins then slide one edge towards it.
from boyi import *

line(n=Int(1, 2 * 10**5))
line(tree=Tree("n"))
sample("3  1 2  2 3", "First")
sample("6  1 2  2 3  2 4  4 6  5 6", "Second")


def walk(tree, root):
    order = [(root, 0, 0)]
    for v, parent, depth in order:
        order += [(u, v, depth + 1) for u in tree[v] if u != parent]
    return order


def start(n):
    return set(range(1, n + 1))


def moves(coins, tree):
    for root in coins:
        yield {parent for v, parent, _ in walk(tree, root) if v != root and v in coins}


output = ("First", "Second")


def guess(tree):
    far = walk(tree, 1)[-1][0]
    return walk(tree, far)[-1][2] % 3 != 1
