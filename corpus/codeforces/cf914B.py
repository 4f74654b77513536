# Codeforces 914B.
# Remove a card together with all smaller cards.
from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**5))


def start(a):
    return sorted(a)


def moves(p):
    return [[y for y in drop(p, i) if y >= x] for i, x in enumerate(p)]


output = ("Conan", "Agasa")


def guess(a):
    b = sorted(a)
    return len(b) % 2 == 1 or b[::2] != b[1::2]
