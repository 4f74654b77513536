"""Delete two different neighbouring digits of a binary word."""

from boyi import *

tests(1000)
line(s=Str((1, 100), "01"))


def start(s):
    return s


def moves(p):
    return [p[:i] + p[i + 2 :] for i in range(len(p) - 1) if p[i] != p[i + 1]]


output = ("DA", "NET")


def guess(s):
    return min(s.count("0"), s.count("1")) % 2 == 1
