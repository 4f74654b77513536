# AtCoder ABC048 D: remove an inner letter whose neighbours differ.

from boyi import *

line(s=Str((3, 10**5), "abcdefghijklmnopqrstuvwxyz"))


def valid(s):
    return all(a != b for a, b in zip(s, s[1:]))


def start(s):
    return s


def moves(p):
    return [p[:i] + p[i + 1 :] for i in range(1, len(p) - 1) if p[i - 1] != p[i + 1]]


output = ("First", "Second")


def guess(s):
    return (len(s) % 2 == 1) != (s[0] == s[-1])
