# Codeforces 1673A.
# Alice removes substrings of even length and Bob of odd length, scoring their letters.
from boyi import *

tests(5 * 10**4, sum_s=2 * 10**5)
line(s=Str((1, 2 * 10**5), "abcdefghijklmnopqrstuvwxyz"))
play = "score"


def start(s):
    return [ord(c) - 96 for c in s]


def moves(p, turn):
    for i in range(len(p)):
        for j in range(i + turn, len(p) + 1, 2):
            if j > i or len(p) == 1:
                yield Gain(sum(p[i:j]), p[:i] + p[j:])


def output(value):
    return ["Alice" if value > 0 else "Bob", abs(value)]


def guess(s):
    points = [ord(c) - 96 for c in s]
    if len(s) == 1:
        return ["Bob", points[0]]
    return ["Alice", sum(points) - len(s) % 2 * 2 * min(points[0], points[-1])]
