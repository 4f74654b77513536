# Kattis, Irrational Division.
# Of a chequered bar, one player breaks columns off the west and the other rows off the south.
# A dark square scores 1 and a white one -1; the north-west corner is dark.
from boyi import *

line(p=Int(1, 100), q=Int(1, 100))
sample("1 2", "2")
sample("2 2", "0")
play = "score"


def worth(rows, columns):
    return sum(1 if (x + y) % 2 == 0 else -1 for x in rows for y in columns)


def start(p):
    return (p, 0)


def moves(bar, q, turn):
    south, west = bar
    if south == 0 or west == q:
        return []
    if turn == 0:
        return [
            Gain(worth(range(south), range(west, y)), (south, y)) for y in range(west + 1, q + 1)
        ]
    return [Gain(worth(range(x, south), range(west, q)), (x, west)) for x in range(south)]


def guess(p, q):
    if p % 2 == 0:
        return 0
    if q % 2 == 1:
        return 1
    return 2 if p < q else 0
