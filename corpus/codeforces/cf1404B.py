# Codeforces 1404B.
# Tag on a tree: Alice jumps up to da edges, and Bob up to db.
from boyi import *

tests(10**4, sum_n=10**5)
line(n=Int(2, 10**5), a=Int(1, "n"), b=Int(1, "n"), da=Int(1, "n - 1"), db=Int(1, "n - 1"))
line(g=Tree("n"))


def valid(a, b):
    return a != b


def distances(g, root):
    far, queue = {root: 0}, [root]
    for v in queue:
        for u in g[v]:
            if u not in far:
                far[u] = far[v] + 1
                queue.append(u)
    return far


def start(a, b):
    return (a, b)


def moves(p, g, da, db, turn):
    if p[0] == p[1]:
        return FIRST
    reach = db if turn else da
    return [put(p, turn, v) for v, far in distances(g, p[turn]).items() if far <= reach]


output = ("Alice", "Bob", "Bob")


def guess(a, b, da, db, g):
    far = distances(g, a)
    diameter = max(distances(g, max(far, key=far.get)).values())
    return far[b] <= da or min(db, diameter) <= 2 * da
