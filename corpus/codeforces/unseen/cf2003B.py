# Codeforces 2003B.
# Merge two neighbours: the first player into their maximum, the second into their minimum.
from boyi import *

tests(10**4, sum_n=10**5)
line(n=Int(2, 10**5))
line(a=Ints("n", 1, 10**5))
play = "score"


def start(a):
    return a


def moves(p, turn):
    if len(p) == 1:
        return Score(p[0])
    pairs = [sorted(p[i : i + 2]) for i in range(len(p) - 1)]
    return [p[:i] + (pair[1 - turn],) + p[i + 2 :] for i, pair in enumerate(pairs)]


def guess(n, a):
    return sorted(a)[n // 2]
