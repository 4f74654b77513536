# Codeforces 832A.
# Cross out exactly k sticks; does the first player make more moves?
from boyi import *

line(n=Int(1, 10**18), k=Int(1, "n"))


def start(n):
    return n


def moves(p, k):
    return [p - k] if p >= k else []


output = ("YES", "NO")


def guess(n, k):
    return n // k % 2 == 1
