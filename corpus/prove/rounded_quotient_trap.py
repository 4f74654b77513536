# The float n / 1 is even beyond 2^53, whatever n is.

from boyi import *

line(n=Int(1, 10**18))


def start(n):
    return n


def moves(p):
    return [p - 1] if p else []


output = ("First", "Second")


def guess(n):
    return int(n / 1) % 2 == 1
