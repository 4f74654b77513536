# Codeforces 768E.
# Nim in which no amount is taken twice from one pile; does the second player win?
from boyi import *

line(n=Int(1, 10**6))
line(s=Rows("n", x=Int(1, 60)))


def start(s):
    return Sum([(x, 0) for x in s])


def moves(p):
    x, used = p
    for d in range(1, x + 1):
        if not used >> d & 1:
            yield (x - d, (used | 1 << d) & ((2 << (x - d)) - 1))


output = ("NO", "YES")


def guess(s):
    return xor(max(k for k in range(11) if k * (k + 1) // 2 <= x) for x in s) != 0
