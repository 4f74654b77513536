# Codeforces 1919A.
# Swap wallets or keep them, then spend a coin from your own.
from boyi import *

tests(1000)
line(a=Int(1, 10**9), b=Int(1, 10**9))


def start(a, b):
    return (a, b)


def moves(p):
    return [(other, own - 1) for own, other in (p, p[::-1]) if own > 0]


output = ("Alice", "Bob")


def guess(a, b):
    return (a + b) % 2 == 1
