"""Codeforces 1823E: from a graph of cycles, remove l to r connected vertices."""

from boyi import *

line(n=Int(3, 2 * 10**5), l=Int(1, "n - 1"), r=Int("l + 1", "n"))
line(g=Graph("n", "n", simple=True))


def valid(g):
    return all(len(x) == 2 for x in g[1:])


def cycles(n, g):
    seen, sizes = set(), []
    for v in range(1, n + 1):
        stack, size = [v], 0
        while stack:
            u = stack.pop()
            if u not in seen:
                seen.add(u)
                size += 1
                stack.extend(g[u])
        if size:
            sizes.append(size)
    return sizes


def start(n, g):
    return Sum([("cycle", c) for c in cycles(n, g)])


def moves(p, l, r):
    kind, c = p
    for k in range(l, min(r, c) + 1):
        if kind == "cycle":
            yield ("path", c - k)
        else:
            for i in range(c - k + 1):
                yield Sum([("path", i), ("path", c - k - i)])


output = ("Alice", "Bob")
