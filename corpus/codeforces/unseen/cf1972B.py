# Codeforces 1972B.
# Remove a coin that faces up from a ring, and flip its two neighbours.
from boyi import *

tests(100)
line(n=Int(1, 100))
line(s=Str("n", "UD"))


def start(s):
    return [c == "U" for c in s]


def moves(p):
    for i, is_up in enumerate(p):
        if is_up:
            rest = list(p[i + 1 :] + p[:i])
            if rest:
                rest[0] = not rest[0]
                rest[-1] = not rest[-1]
            yield rest


output = ("YES", "NO")


def guess(s):
    return s.count("U") % 2 == 1
