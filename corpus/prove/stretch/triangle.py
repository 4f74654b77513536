# The guess is right, and `start` loops over a range of unknown length.
from boyi import *
line(n=Int(1, 10**6))
output = ("First", "Second")
def start(n):
    return sum(range(n + 1))   # 1 + 2 + ... + n stones
def moves(p):
    return [p - d for d in (1, 2) if d <= p]
def guess(n):
    return n * (n + 1) // 2 % 3 != 0
def claim(p):
    return p % 3 != 0
