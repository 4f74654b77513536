# Take a number that is coprime to the pile. `gcd` is not translated, but the inputs are few.
from math import gcd
from boyi import *
line(n=Int(1, 300))
def start(n):
    return n
def moves(p):
    return [p - d for d in range(1, p + 1) if gcd(p, d) == 1]
output = ("First", "Second")
def guess(n):
    return n % 2 == 1
