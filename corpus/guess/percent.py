"""Take 1..k stones, or up to a thousandth of the pile."""

from boyi import *

tests(1000)
line(n=Int(1, 10**9), k=Int(1, 10**9))


def start(n):
    return n


def moves(p, k):
    return [p - d for d in range(1, min(p, max(k, p // 1000)) + 1)]


output = ("First", "Second")
