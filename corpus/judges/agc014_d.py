# AtCoder AGC 014 D.
# Paint a tree, white against black; white wants a vertex of its own with no black neighbour.
from boyi import *

line(n=Int(2, 10**5))
line(tree=Tree("n"))
sample("3  1 2  2 3", "First")
sample("6  1 2  2 3  3 4  2 5  5 6", "Second")


def start(n):
    return "-" + "." * n


def moves(p, tree, turn):
    if "." not in p:
        safe = any(c == "w" and all(p[u] == "w" for u in tree[v]) for v, c in enumerate(p))
        return FIRST if safe else SECOND
    return [put(p, v, "wb"[turn]) for v, c in enumerate(p) if c == "."]


output = ("First", "Second")


def guess(n, tree):
    order = [(1, 0)]
    for v, parent in order:
        order += [(u, v) for u in tree[v] if u != parent]
    matched = set()
    for v, parent in reversed(order):
        if v not in matched and parent and parent not in matched:
            matched |= {v, parent}
    return len(matched) < n
