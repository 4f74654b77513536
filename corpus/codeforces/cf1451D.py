# Codeforces 1451D.
# Step k right or up, and stay within distance d of the origin.
from boyi import *

tests(100)
line(d=Int(1, 10**5), k=Int(1, "d"))


def start():
    return (0, 0)


def moves(p, d, k):
    x, y = p
    return [(u, v) for u, v in ((x + k, y), (x, y + k)) if u * u + v * v <= d * d]


output = ("Ashish", "Utkarsh")


def guess(d, k):
    z = int((d * d // (2 * k * k)) ** 0.5)
    return (z * z + (z + 1) ** 2) * k * k <= d * d
