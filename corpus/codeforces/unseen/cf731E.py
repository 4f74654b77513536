# Codeforces 731E.
# Merge the first two or more stickers into one, and score their sum.
from boyi import *

line(n=Int(2, 2 * 10**5))
line(a=Ints("n", -(10**4), 10**4))
play = "score"


def start():
    return 1


def moves(i, a):
    return [Gain(sum(a[:j]), j) for j in range(i + 1, len(a) + 1)]


def guess(n, a):
    best = total = sum(a)
    for i in range(n - 1, 1, -1):
        total -= a[i]
        best = max(best, total - best)
    return best
