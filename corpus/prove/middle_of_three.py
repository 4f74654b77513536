# Each player removes the middle one of three equal letters, A for the first and B for the second.

from boyi import *

line(s=Str((1, 10**5), "AB"))


def start(s):
    return s


def moves(p, turn):
    return [drop(p, i) for i in range(len(p) - 2) if p[i : i + 3] == "AB"[turn] * 3]


output = ("First", "Second")


def guess(s):
    triples = [s[i : i + 3] for i in range(len(s) - 2)]
    return triples.count("AAA") > triples.count("BBB")
