# Switch off one lamp. The position is a tuple of booleans.

from boyi import *

line(s=Str((1, 10**5), "01"))


def start(s):
    return tuple(c == "1" for c in s)


def moves(p):
    return [put(p, i, False) for i, is_on in enumerate(p) if is_on]


output = ("First", "Second")


def guess(s):
    return s.count("1") % 2 == 1
