# AtCoder ARC 091 F.
# Each pile has its own k; from a pile of x stones take 1 to x // k.
from boyi import *

line(n=Int(1, 200))
line(piles=Rows("n", a=Int(1, 10**9), k=Int(1, 10**9)))
sample("2  5 2  3 3", "Aoki")
sample("3  3 2  4 3  5 1", "Takahashi")


def start(piles):
    return Sum(piles)


def moves(p):
    x, k = p
    return [(x - d, k) for d in range(1, x // k + 1)]


output = ("Takahashi", "Aoki")


def guess(piles):
    total = 0
    for x, k in piles:
        while x >= k and x % k:
            step = x // k + 1
            x -= max(1, x % k // step) * step
        total ^= x // k
    return total != 0
