# Add 1 to m to a counter that starts at 0; whoever reaches n wins.
from boyi import *

line(n=Int(1, 10**9), m=Int(1, 10**9))


def start():
    return 0


def moves(p, n, m):
    return [p + d for d in range(1, m + 1) if p + d <= n]


output = ("First", "Second")


def guess(n, m):
    return n % (m + 1) != 0
