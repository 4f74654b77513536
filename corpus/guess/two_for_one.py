"""Take 2i from a pile, put i on the other."""

from boyi import *

tests(1000)
line(x=Int(0, 10**18), y=Int(0, 10**18))


def start(x, y):
    return (x, y)


def moves(p):
    return [sorted((u - 2 * i, v + i)) for u, v in (p, p[::-1]) for i in range(1, u // 2 + 1)]


output = ("First", "Second")
