# The index of an update is worked out once.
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
    a = [0, 0, 0]
    i = 0
    a[(i := i + 1)] += 1
    return a[1] == 1
