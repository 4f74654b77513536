# LeetCode 2038, with the string given as one word.
# Alice removes an A that stands between two others, and Bob likewise a B.
from boyi import *

line(s=Str((1, 10**5), "AB"))
sample("AAABABB", "true")
sample("ABBBBBBBAAA", "false")


def start(s):
    return s


def moves(p, turn):
    return [drop(p, i) for i in range(len(p) - 2) if p[i : i + 3] == "AB"[turn] * 3]


output = ("true", "false")


def guess(s):
    triples = [s[i : i + 3] for i in range(len(s) - 2)]
    return triples.count("AAA") > triples.count("BBB")
