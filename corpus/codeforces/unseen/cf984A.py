# Codeforces 984A.
# Erase numbers until one is left; the first player wants it small.
from boyi import *

line(n=Int(1, 1000))
line(a=Ints("n", 1, 10**6))
play = "score"


def start(a):
    return sorted(a)


def moves(p):
    if len(p) == 1:
        return Score(-p[0])
    return [drop(p, i) for i in range(len(p))]


def output(value):
    return -value


def guess(n, a):
    return sorted(a)[(n - 1) // 2]
