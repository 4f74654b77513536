# Codeforces 282D.
# Up to three piles: take from one, or the same number from all.
from boyi import *

line(n=Int(1, 3))
line(a=Ints("n", 0, 299))


def start(a):
    return sorted(a)


def moves(p):
    for i, x in enumerate(p):
        for y in range(x):
            yield sorted(put(p, i, y))
    for d in range(1, p[0] + 1):
        yield [x - d for x in p]


output = ("BitLGM", "BitAryo")


def guess(n, a):
    if n != 2:
        return xor(a) != 0
    d = abs(a[0] - a[1])
    return min(a) != (d + int((5 * d * d) ** 0.5)) // 2
