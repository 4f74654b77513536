# AtCoder AGC 020 A.
# Each player steps a token left or right on a strip, never onto the other's.
from boyi import *

line(n=Int(2, 100), a=Int(1, "n - 1"), b=Int("a + 1", "n"))
sample("5 2 4", "Alice")
sample("58 23 42", "Borys")


def start(a, b):
    return (a, b)


def moves(p, n):
    mine, other = p
    return [(other, x) for x in (mine - 1, mine + 1) if 1 <= x <= n and x != other]


output = ("Alice", "Borys", "Draw")


def guess(a, b):
    return (b - a) % 2 == 0
