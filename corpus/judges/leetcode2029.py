# LeetCode 2029, with the array given as its length and its numbers.
# Whoever makes the sum of the taken stones a multiple of 3 loses; if none is left, Bob wins.
from boyi import *

line(n=Int(1, 10**5))
line(stones=Ints("n", 1, 10**4))
sample("2  2 1", "true")
sample("5  5 1 2 4 3", "false")


def start(stones):
    return (sorted(stones), 0)


def moves(p):
    left, taken = p
    if not left:
        return SECOND
    return [(drop(left, i), taken + x) if (taken + x) % 3 else LOSE for i, x in enumerate(left)]


output = ("true", "false")


def guess(stones):
    zeros, ones, twos = (sum(x % 3 == r for x in stones) for r in range(3))
    return abs(ones - twos) > 2 if zeros % 2 else min(ones, twos) > 0
