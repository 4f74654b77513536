# LeetCode 1872, with the array given as its length and its numbers.
# Merge the first two or more stones into one, and score their sum.
from boyi import *

line(n=Int(2, 10**5))
line(stones=Ints("n", -(10**4), 10**4))
sample("5  -1 2 -3 4 -5", "5")
sample("2  -10 -12", "-22")
play = "score"


def start(stones):
    return stones


def moves(p):
    return [Gain(sum(p[:k]), (sum(p[:k]), *p[k:])) for k in range(2, len(p) + 1)]


def guess(stones):
    lead = prefix = sum(stones)
    for x in reversed(stones[2:]):
        prefix -= x
        lead = max(lead, prefix - lead)
    return lead
