# Turning Turtles: turn a head to a tail, and if you like turn one coin to its left as well.

from boyi import *

line(n=Int(1, 10**5))
line(s=Str("n", "HT"))


def start(s):
    return s


def moves(p):
    for i, c in enumerate(p):
        if c == "H":
            q = p[:i] + "T" + p[i + 1 :]
            yield q
            for j in range(i):
                yield q[:j] + ("H" if q[j] == "T" else "T") + q[j + 1 :]


output = ("First", "Second")


def guess(s):
    return xor(i + 1 for i, c in enumerate(s) if c == "H") != 0
