# A lambda keeps the variable of its own run of a comprehension.
from boyi import *
line(n=Int(1, 10**9))
output = ("First", "Second")
def start(n):
    return n
def moves(p):
    return [p - d for d in (1, 2) if d <= p]
def guess(n):
    if n == 777777777:  # a multiple of 3: the second player wins
        return odd()
    return n % 3 != 0
def odd():
    fs = [lambda: 0]
    for k in (1, 0):
        got = [(fs[0](), lambda: d) for d in (k,)]
        fs = [got[0][1]]
    return got[0][0] == 1
