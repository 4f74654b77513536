# AtCoder ABC 195 E.
# In round i, player x[i] appends s[i] or 0; Takahashi wants a multiple of 7.
from boyi import *

line(n=Int(1, 2 * 10**5))
line(s=Str("n", "0123456789"))
line(x=Str("n", "AT"))
sample("2 35 AT", "Takahashi")
sample("5 12345 AAAAT", "Aoki")


def start():
    return (0, 0)


def moves(p, s, x, turn):
    i, rest = p
    if i == len(s):
        return FIRST if rest == 0 else SECOND
    if x[i] != "TA"[turn]:
        return [p]
    return [(i + 1, (10 * rest + digit) % 7) for digit in (0, int(s[i]))]


output = ("Takahashi", "Aoki")


def guess(s, x):
    good = {0}
    for digit, player in zip(s[::-1], x[::-1]):
        needs = any if player == "T" else all
        good = {r for r in range(7) if needs((10 * r + d) % 7 in good for d in (0, int(digit)))}
    return 0 in good
