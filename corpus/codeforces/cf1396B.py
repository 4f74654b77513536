# Codeforces 1396B.
# Take one stone, but not from the pile that the opponent just chose.
from boyi import *

tests(100)
line(n=Int(1, 100))
line(a=Ints("n", 1, 100))


def start(a):
    return (sorted(a), 0)


def moves(p):
    free, barred = p
    return [(sorted(y for y in drop(free, i) + (barred,) if y), x - 1) for i, x in enumerate(free)]


output = ("T", "HL")


def guess(a):
    return 2 * max(a) > sum(a) or sum(a) % 2 == 1
