# AtCoder, NIKKEI 2019 qualifier, C.
# Eat dishes in turn; each is worth a to the first player and b to the second.
from boyi import *

line(n=Int(1, 10**5))
line(dishes=Rows("n", a=Int(1, 10**9), b=Int(1, 10**9)))
sample("3  10 10  20 20  30 30", "20")
sample("3  20 10  20 20  20 30", "20")
play = "score"


def start(dishes):
    return sorted(dishes)


def moves(p, turn):
    return [Gain(dish[turn], drop(p, i)) for i, dish in enumerate(p)]


def guess(dishes):
    stakes = sorted((a + b for a, b in dishes), reverse=True)
    return sum(stakes[::2]) - sum(b for _, b in dishes)
