# A break at one take hides all larger ones, which a loop run once would miss.
from boyi import *

line(n=Int(1, 10**9), m=Int(1, 10**9))


def start(n):
    return n


def moves(p, m):
    for d in range(1, min(p, m) + 1):
        if d == 123456789:
            break
        yield p - d


output = ("First", "Second")


def guess(n, m):
    return n % (m + 1) != 0
