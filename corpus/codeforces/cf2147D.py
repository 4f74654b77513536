# Codeforces 2147D.
# Choose a positive value, score its count, and lower all its copies by one.
from boyi import *

tests(1000, sum_n=2 * 10**5)
line(n=Int(1, 2 * 10**5))
line(a=Ints("n", 1, 10**9))
play = "score"


def start(a):
    return sorted(a)


def moves(p):
    return [Gain(p.count(x), [y - (y == x) for y in p]) for x in sorted(set(p)) if x > 0]


def output(a, value):
    return [(sum(a) + value) // 2, (sum(a) - value) // 2]


def guess(a):
    counts = {}
    for x in a:
        counts[x] = counts.get(x, 0) + x % 2
    order = sorted(counts.values(), reverse=True)
    lead = sum(order[::2]) - sum(order[1::2])
    return [(sum(a) + lead) // 2, (sum(a) - lead) // 2]
