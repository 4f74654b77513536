# AtCoder ARC 143 C.
# Choose any piles, at least one; the first player takes x from each, and the second y.
from boyi import *

line(n=Int(1, 2 * 10**5), x=Int(1, 10**9), y=Int(1, 10**9))
line(a=Ints("n", 1, 10**9))
sample("2 1 1  3 3", "First")
sample("2 1 2  3 3", "Second")


def start(a):
    return sorted(a)


def moves(p, x, y, turn):
    take = y if turn else x
    for chosen in range(1, 2 ** len(p)):
        left = [pile - take * (chosen >> i & 1) for i, pile in enumerate(p)]
        if min(left) >= 0:
            yield sorted(left)


output = ("First", "Second")


def guess(x, y, a):
    rests = [pile % (x + y) for pile in a]
    return max(rests) >= x and all(r >= x or r < y for r in rests)
