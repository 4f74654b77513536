# Codeforces 493D.
# Two queens on a board full of pawns must capture with every move.
from boyi import *

line(n=Int(2, 10**9))


def start(n):
    ends = ((0, 0), (0, n - 1))
    return (*ends, [(x, y) for x in range(n) for y in range(n) if (x, y) not in ends])


def moves(p, n):
    own, other, pawns = p
    for dx in (-1, 0, 1):
        for dy in (-1, 0, 1):
            for far in range(1, n):
                cell = (own[0] + dx * far, own[1] + dy * far)
                if cell == other:
                    yield WIN
                    break
                if cell in pawns:
                    yield (other, cell, [pawn for pawn in pawns if pawn != cell])
                    break


output = ("white", "black")


def guess(n):
    return n % 2 == 0
