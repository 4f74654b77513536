# HDU 2147.
# Move a coin from the top right corner of a board one step left, down, or both.
from boyi import *

tests(until="0 0")
line(n=Int(1, 2000), m=Int(1, 2000))
sample("5 3\n5 4\n6 6\n0 0", "What a pity!\nWonderful!\nWonderful!")


def start(n, m):
    return (n, m)


def moves(p):
    x, y = p
    return [(u, v) for u, v in ((x - 1, y), (x, y - 1), (x - 1, y - 1)) if u > 0 and v > 0]


output = ("Wonderful!", "What a pity!")


def guess(n, m):
    return n % 2 == 0 or m % 2 == 0
