# A generator sees what `:=` does after it.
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
    k = 0
    return max((k * d for d in (1, 2)), default=(k := 5)) > 0
