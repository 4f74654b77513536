# LightOJ 1393, without the "Case i:" before each answer.
# Move any coins of one cell, at least one, to the cell on its right or the cell below.
from boyi import *

tests(100)
line(r=Int(1, 50000), c=Int(1, "50000 // r"))
line(grid=Grid("r", "c", Int(0, 10**9)))


def start(grid):
    return [x for row in grid for x in row]


def moves(p, c):
    for i, coins in enumerate(p):
        for j in [i + 1] * (i % c < c - 1) + [i + c] * (i + c < len(p)):
            for k in range(1, coins + 1):
                yield put(put(p, i, coins - k), j, p[j] + k)


output = ("win", "lose")


def guess(r, c, grid):
    return xor(grid[i][j] for i in range(r) for j in range(c) if (r + c - i - j) % 2 == 1) != 0
