# Nim on the cells of a grid of any size, with an `output` function.
from boyi import *
line(n=Int(1, 500), m=Int(1, 500))
line(a=Grid("n", "m", Int(0, 10**9)))
def start(a):
    return Sum([x for row in a for x in row])
def moves(p):
    return list(range(p))
def output(n, value):
    return ["First" if value > 0 else "Second", n]
def guess(n, a):
    return ["First" if xor(x for row in a for x in row) else "Second", n]
