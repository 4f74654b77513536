"""A piece leaps like a knight towards the corner of a quarter board."""

from boyi import *

tests(225)
line(x=Int(1, 10**9), y=Int(1, 10**9))


def start(x, y):
    return (x, y)


def moves(p):
    after = [(p[0] + dx, p[1] + dy) for dx, dy in [(-2, 1), (-2, -1), (1, -2), (-1, -2)]]
    return [q for q in after if min(q) >= 1]


output = ("First", "Second")


def guess(x, y):
    return not (x % 4 in (1, 2) and y % 4 in (1, 2))
