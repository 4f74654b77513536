# AtCoder ARC 131 C.
# Remove one number a turn; whoever brings the xor of the rest to 0 wins.
from boyi import *

line(n=Int(1, 4 * 10**5))
line(a=Ints("n", 1, 10**9, distinct=True))
sample("6  9 14 11 3 5 8", "Lose")
sample("8  12 23 34 45 56 78 89 98", "Win")


def valid(a):
    return xor(a) != 0


def start(a):
    return sorted(a)


def moves(p):
    return [WIN if xor(drop(p, i)) == 0 else drop(p, i) for i in range(len(p))]


output = ("Win", "Lose")


def guess(n, a):
    return n % 2 == 1 or xor(a) in a
