# Take one stone; the player who meets the empty pile is named by the ending.
from boyi import *

line(n=Int(1, 10**9))


def start(n):
    return n


def moves(p):
    if p == 0:
        return SECOND
    return [p - 1]


output = ("First", "Second")


def guess(n):
    return False
