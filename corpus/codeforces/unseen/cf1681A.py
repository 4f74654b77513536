# Codeforces 1681A.
# Play a card above the last one; say who wins if Alice starts, and if Bob does.
from boyi import *

tests(1000)
line(n=Int(1, 50))
line(a=Ints("n", 1, 50))
line(m=Int(1, 50))
line(b=Ints("m", 1, 50))


def moves(p):
    own, other, last = p
    return [(other, drop(own, i), x) for i, x in enumerate(own) if x > last]


def output(a, b, solve):
    return [
        ["Alice" if solve((a, b, 0)) > 0 else "Bob"],
        ["Bob" if solve((b, a, 0)) > 0 else "Alice"],
    ]


def guess(a, b):
    return [["Alice" if max(a) >= max(b) else "Bob"], ["Bob" if max(b) >= max(a) else "Alice"]]
