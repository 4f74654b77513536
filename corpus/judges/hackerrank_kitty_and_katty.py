# HackerRank, Kitty and Katty.
# Start with 1 to n, and replace two numbers by their difference, in either order.
# The last number modulo 3 names the winner: 1 the first, 2 the second, 0 whoever made it.
from boyi import *

tests(100)
line(n=Int(1, 10**5))
sample("2  2 3", "Kitty Katty")


def start(n):
    return sorted(x % 3 for x in range(1, n + 1))


def moves(p):
    if len(p) == 1:
        return (LOSE, FIRST, SECOND)[p[0]]
    for i, a in enumerate(p):
        rest = drop(p, i)
        for j, b in enumerate(rest):
            yield sorted(put(rest, j, (a - b) % 3))


output = ("Kitty", "Katty")


def guess(n):
    return n == 1 or n % 2 == 0
