# AtCoder ARC 168 B.
# Nim with at most k stones a move. The largest k that wins: 0 if none, -1 if there is no largest.
from boyi import *

line(n=Int(1, 250000))
line(a=Ints("n", 1, 10**9))
sample("3  1 2 3", "2")
sample("4  1 2 3 4", "-1")
sample("2  100 100", "0")


def moves(p):
    x, k = p
    return [(x - d, k) for d in range(1, min(x, k) + 1)]


def output(a, solve):
    for k in range(max(a), 0, -1):
        if solve(Sum([(x, k) for x in a])) > 0:
            return -1 if k == max(a) else k
    return 0


def guess(a):
    unpaired = set()
    for x in a:
        unpaired ^= {x}
    return -1 if xor(a) else max(unpaired, default=1) - 1
