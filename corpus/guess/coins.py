"""Pay a coin of 1, 5 or 2000."""

from boyi import *

tests(1000)
line(n=Int(0, 10**18))


def start(n):
    return n


def moves(p):
    return [p - d for d in (1, 5, 2000) if d <= p]


output = ("First", "Second")
