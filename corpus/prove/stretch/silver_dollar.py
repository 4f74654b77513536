# POJ 1704: move a coin left, to a free cell, past no other coin; stuck loses.
from boyi import *
line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9, distinct=True, sorted=True))
def start(a):
    return a
def left_of(p, i):
    return p[i - 1] if i > 0 else 0
def moves(p):
    return [put(p, i, x) for i in range(len(p)) for x in range(left_of(p, i) + 1, p[i])]
output = ("First", "Second")
def guess(n, a):
    return xor(a[i] - left_of(a, i) - 1 for i in range(n - 1, -1, -2)) != 0
