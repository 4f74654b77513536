# Codeforces 78C.
# Beavers gnaw a log into equal pieces, each at least k long.
from boyi import *

line(n=Int(1, 10**9), m=Int(1, 10**9), k=Int(1, 10**9))


def start(n, m):
    return Sum([m] * n)


def moves(p, k):
    return [Sum([d] * (p // d)) for d in range(k, p) if p % d == 0]


output = ("Timur", "Marsel")


def guess(n, m, k):
    least = next((d for d in range(2, 31623) if m % d == 0), m)
    return n % 2 == 1 and m > 1 and m // least >= k
