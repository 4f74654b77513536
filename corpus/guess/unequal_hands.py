"""First takes 1..a, second takes 1..b."""

from boyi import *

tests(1000)
line(n=Int(1, 10**9), a=Int(1, 10**9), b=Int(1, 10**9))


def start(n):
    return n


def moves(p, a, b, turn):
    return [p - d for d in range(1, min(p, b if turn else a) + 1)]


output = ("First", "Second")
