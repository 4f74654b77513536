# Codeforces 570B.
# Misha has named m; name the least number that is closer to most of 1 to n.
from boyi import *

line(n=Int(1, 10**9), m=Int(1, "n"))
play = "score"


def moves(a, n, m):
    return Score(sum(abs(c - a) < abs(c - m) for c in range(1, n + 1)))


def output(n, solve):
    return max(range(1, n + 1), key=solve)


def guess(n, m):
    return 1 if n == 1 else m + 1 if n - m > m - 1 else m - 1
