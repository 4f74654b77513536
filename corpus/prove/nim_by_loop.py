# Nim, with a guess that gathers the xor in a loop.
from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return Sum(a)


def moves(p):
    out = []
    for d in range(1, p + 1):
        out.append(p - d)
    return out


output = ("First", "Second")


def guess(a):
    x = 0
    for v in a:
        x ^= v
    return "First" if x else "Second"
