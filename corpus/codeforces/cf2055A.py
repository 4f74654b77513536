# Codeforces 2055A.
# Two frogs on a row of pads each jump one step, never onto the other.
from boyi import *

tests(500)
line(n=Int(2, 100), a=Int(1, "n"), b=Int(1, "n"))


def valid(a, b):
    return a != b


def start(a, b):
    return (a, b)


def moves(p, n):
    own, other = p
    return [(other, x) for x in (own - 1, own + 1) if 1 <= x <= n and x != other]


output = ("YES", "NO", "NO")


def guess(a, b):
    return (a - b) % 2 == 0
