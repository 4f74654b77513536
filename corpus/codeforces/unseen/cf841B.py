# Codeforces 841B.
# The first player removes a segment with an odd sum, the second one with an even sum.
from boyi import *

line(n=Int(1, 10**6))
line(a=Ints("n", 0, 10**9))


def start(a):
    return a


def moves(p, turn):
    for i in range(len(p)):
        for j in range(i + 1, len(p) + 1):
            if sum(p[i:j]) % 2 != turn:
                yield p[:i] + p[j:]


output = ("First", "Second")


def guess(a):
    return any(x % 2 for x in a)
