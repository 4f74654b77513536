# TopCoder, PotatoGame, with the argument given as one number.
# Eat a power of 4 of the n potatoes.
from boyi import *

line(n=Int(1, 10**9))
sample("1", "Taro")
sample("2", "Hanako")


def start(n):
    return n


def moves(p):
    return [p - 4**k for k in range(15) if 4**k <= p]


output = ("Taro", "Hanako")


def guess(n):
    return n % 5 not in (0, 2)
