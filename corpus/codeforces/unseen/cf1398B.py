# Codeforces 1398B.
# Delete equal neighbouring digits and score the ones; print the first player's points.
from boyi import *

tests(500)
line(s=Str((1, 100), "01"))
play = "score"


def start(s):
    return s


def moves(p):
    for i in range(len(p)):
        for j in range(i + 1, len(p) + 1):
            if p[j - 1] != p[i]:
                break
            yield Gain(p[i:j].count("1"), p[:i] + p[j:])


def output(s, value):
    return (s.count("1") + value) // 2


def guess(s):
    return sum(sorted(map(len, s.split("0")), reverse=True)[::2])
