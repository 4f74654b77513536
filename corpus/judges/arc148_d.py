# AtCoder ARC 148 D.
# Share out 2n numbers in turn; the second player wants the two sums equal modulo m.
from boyi import *

line(n=Int(1, 2 * 10**5), m=Int(2, 10**9))
line(a=Ints("2 * n", 0, "m - 1"))
sample("2 9  1 4 8 5", "Alice")
sample("3 998244353  1 2 3 1 2 3", "Bob")


def start(a):
    return (sorted(a), 0, 0)


def moves(p, m):
    left, mine, other = p
    if not left:
        return SECOND if mine == other else FIRST
    return [(drop(left, i), other, (mine + x) % m) for i, x in enumerate(left)]


output = ("Alice", "Bob")


def guess(m, a):
    unpaired = set()
    for x in a:
        unpaired ^= {x}
    opposite = all(m % 2 == 0 and (x + m // 2) % m in unpaired for x in unpaired)
    return not (opposite and len(unpaired) % 4 == 0)
