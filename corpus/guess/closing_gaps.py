"""In each row two counters face each other; move one any distance towards the other."""

from boyi import *

line(n=Int(1, 1000))
line(rows=Rows("n", left=Int(1, 10**9 - 1), right=Int("left + 1", 10**9)))


def start(rows):
    return Sum(rows)


def moves(p):
    between = range(p[0] + 1, p[1])
    return [(x, p[1]) for x in between] + [(p[0], x) for x in between]


output = ("I WIN!", "BAD LUCK!")


def guess(rows):
    return xor([right - left - 1 for left, right in rows]) != 0
