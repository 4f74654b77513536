# AtCoder ARC 105 E.
# Add edges to a simple graph; whoever connects vertex 1 to vertex n loses.
from boyi import *

tests(10**5, sum_n=2 * 10**5, sum_m=2 * 10**5)
line(n=Int(2, 10**5), m=Int(0, "min(n * (n - 1) // 2, 10**5)"))
line(graph=Graph("n", "m"))
sample("2  3 0  6 2  1 2  2 3", "First Second")


def component(graph, root):
    seen, waiting = {root}, [root]
    while waiting:
        for u in sorted(graph[waiting.pop()]):
            if u not in seen:
                seen.add(u)
                waiting.append(u)
    return seen


def valid(n, graph):
    return n not in component(graph, 1)


def start(graph):
    return [set(near) for near in graph]


def moves(p, n):
    for v in range(2, n + 1):
        for u in range(1, v):
            joined = put(put(p, u, p[u] | {v}), v, p[v] | {u})
            if u not in p[v] and n not in component(joined, 1):
                yield joined


output = ("First", "Second")


def guess(n, m, graph):
    spare = n * (n - 1) // 2 - m
    x, y = len(component(graph, 1)), len(component(graph, n))
    if n % 2 == 1:
        return spare % 2 == 1
    return x % 2 != y % 2 or (spare - x * y) % 2 == 1
