from boyi import *

line(n=Int(1, 100))
line(a=Ints("n", 1, 10**18))


def start(a):
    return Sum(a)


def moves(p):  # take at most half of a pile
    return range(p - p // 2, p)


output = ("YES", "NO")
