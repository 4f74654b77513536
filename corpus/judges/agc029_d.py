# AtCoder AGC 029 D.
# One player steps down or passes, the other steps right or passes; two passes in a row end it.
# The first player wants as many turns as possible, and the second wants him to have few.
from boyi import *

line(h=Int(1, 2 * 10**5), w=Int(1, 2 * 10**5), n=Int(0, "min(h * w - 1, 2 * 10**5)"))
line(walls=Rows("n", x=Int(1, "h"), y=Int(1, "w")))
sample("3 3 1  3 2", "2")
play = "score"


def valid(n, walls):
    return len(set(walls)) == n and (1, 1) not in walls


def start():
    return (1, 1, 0)


def moves(p, h, w, walls, turn):
    x, y, passes = p
    if passes == 2:
        return
    points, u, v = (1, x + 1, y) if turn == 0 else (0, x, y + 1)
    yield Gain(points, (x, y, passes + 1))
    if u <= h and v <= w and (u, v) not in walls:
        yield Gain(points, (u, v, 0))


def guess(h, walls):
    reach, row = 0, 0
    for x, y in sorted(walls):
        reach += x - row
        row = x
        if y < reach:
            return x - 1
        if y == reach:
            reach -= 1
    return h
