# Dawson's Kayles on n rows: knock down two adjacent pins; stuck loses.

from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return Sum(a)


def moves(p):
    return [Sum([i, p - 2 - i]) for i in range(p - 1)]


output = ("First", "Second")


G = []
for size in range(200):
    reached = {G[i] ^ G[size - 2 - i] for i in range(size - 1)}
    G.append(min(set(range(12)) - reached))


def guess(a):
    total = 0
    for x in a:
        total ^= G[x] if x < 102 else G[68 + (x - 68) % 34]
    return total != 0
