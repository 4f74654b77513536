# Codeforces 15C.
# Industrial Nim: each quarry is m piles of sizes x, x + 1, and so on.
from boyi import *

line(n=Int(1, 10**5))
line(q=Rows("n", x=Int(1, 10**16), m=Int(1, 10**16)))


def start(q):
    return Sum([x + i for x, m in q for i in range(m)])


def moves(p):
    return range(p)


output = ("tolik", "bolik")


def guess(q):
    def upto(x):
        return (x, 1, x + 1, 0)[x % 4]

    return xor(upto(x + m - 1) ^ upto(x - 1) for x, m in q) != 0
