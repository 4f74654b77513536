# Codeforces 2060C.
# Alice erases a number, then Bob does; he scores if the two add up to k.
from boyi import *

tests(10**4, sum_n=2 * 10**5)
line(n=Int(2, 2 * 10**5, step=2), k=Int(1, "2 * n"))
line(x=Ints("n", 1, "n"))
play = "score"


def start(x):
    return (sorted(x), 0)


def moves(p, k, turn):
    rest, last = p
    if turn == 0:
        return [(drop(rest, i), y) for i, y in enumerate(rest)]
    return [Gain(int(last + y == k), (drop(rest, i), 0)) for i, y in enumerate(rest)]


def output(value):
    return -value


def guess(n, k, x):
    counts = [0] * (2 * n + 1)
    for y in x:
        counts[y] += 1
    return sum(min(counts[y], counts[k - y]) for y in range(k + 1)) // 2
