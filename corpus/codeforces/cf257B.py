# Codeforces 257B.
# Cubes of two colours go in a row; Petya scores like neighbours and Vasya unlike ones.
from boyi import *

line(n=Int(1, 10**5), m=Int(1, 10**5))
play = "score"


def start(n, m):
    return (n, m, -1)


def moves(p, turn):
    red, blue, last = p
    for colour, rest in ((0, (red - 1, blue)), (1, (red, blue - 1))):
        if min(rest) >= 0:
            like = int(colour == last)
            yield Gain(-like if turn else like, (rest[0], rest[1], colour))


def output(n, m, value):
    return [value, n + m - 1 - value]


def guess(n, m):
    return [max(n, m) - 1, min(n, m)]
