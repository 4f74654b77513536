"""Chips advance towards each other, straight or diagonally; landing on the other wins."""

from boyi import *

tests(1000)
line(
    h=Int(1, 10**6), w=Int(1, 10**9), xa=Int(1, "h"), ya=Int(1, "w"), xb=Int(1, "h"), yb=Int(1, "w")
)


def valid(xa, ya, xb, yb):
    return (xa, ya) != (xb, yb)


def start(xa, ya, xb, yb):
    return ((xa, ya), (xb, yb))


def moves(p, h, w, turn):
    x, y = p[turn]
    x += -1 if turn else 1
    if not 1 <= x <= h:
        return DRAW
    return [
        WIN if (x, z) == p[1 - turn] else put(p, turn, (x, z))
        for z in (y - 1, y, y + 1)
        if 1 <= z <= w
    ]


output = ("Alice", "Bob", "Draw")
