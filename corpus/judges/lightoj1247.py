# LightOJ 1247, without the "Case i:" before each answer.
# Take any stones, at least one, from the cells of one row of a matrix.
from itertools import product

from boyi import *

tests(100)
line(m=Int(1, 50), n=Int(1, 50))
line(grid=Grid("m", "n", Int(0, 10**9)))
sample("2  2 2  1 1  1 1  2 3  1 2 3  4 5 6", "Bob Alice")


def start(grid):
    return Sum([sorted(row) for row in grid])


def moves(row):
    return [sorted(left) for left in product(*[range(x + 1) for x in row]) if left != row]


output = ("Alice", "Bob")


def guess(grid):
    return xor(sum(row) for row in grid) != 0
