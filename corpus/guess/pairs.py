"""Erase two adjacent different letters."""

from boyi import *

tests(1000)
line(s=Str((1, 10**5), "01"))


def start(s):
    return s


def moves(p):
    return [p[:i] + p[i + 2 :] for i in range(len(p) - 1) if p[i] != p[i + 1]]


output = ("First", "Second")
