# Codeforces 1102C.
# You take x from a door and the opponent adds y to an unbroken one; how many break?
from boyi import *

line(n=Int(1, 100), x=Int(1, 10**5), y=Int(1, 10**5))
line(a=Ints("n", 1, 10**5))


def moves(p, x, y, turn):
    wanted, doors = p
    if wanted == 0:
        return FIRST
    if not doors or sum(doors) > 4 * 10**5 * len(doors):
        return SECOND
    for i, door in enumerate(doors):
        if turn == 1:
            yield (wanted, sorted(put(doors, i, min(door + y, 2 * x + 1) if x <= y else door + y)))
        elif door <= x:
            yield (wanted - 1, drop(doors, i))
        else:
            yield (wanted, sorted(put(doors, i, door - x)))


def output(n, a, solve):
    return max(k for k in range(n + 1) if solve((k, sorted(a))) > 0)


def guess(n, x, y, a):
    return n if x > y else (sum(door <= x for door in a) + 1) // 2
