"""Cut a pile down to a size between its fourth root and its square root.

This is Codeforces 255E with smaller piles.
"""

from math import isqrt

from boyi import *

line(n=Int(1, 100))
line(a=Ints("n", 1, 10**7))


def start(a):
    return Sum(a)


def moves(x):
    return [y for y in range(isqrt(x) + 1) if y < x and y**4 >= x]


output = ("Furlo", "Rublo")
