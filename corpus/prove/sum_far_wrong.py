# Take 1 to 3 from one of n piles; the guess is off for one pile size.
from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))


def start(a):
    return Sum(a)


def moves(p):
    return [p - d for d in (1, 2, 3) if d <= p]


output = ("First", "Second")


def guess(a):
    return xor([x % 4 if x != 987654321 else 0 for x in a]) != 0
