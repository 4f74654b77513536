# The decorator hides that `moves` is given m. The guess is wrong at n = m = 3000.
from boyi import *
from functools import wraps
line(n=Int(1, 10**9), m=Int(0, 10**9))
output = ("First", "Second")
def traced(f):
    @wraps(f)
    def wrapper(*args):
        return f(*args)
    return wrapper
def start(n):
    return n
@traced
def moves(p, m=0):   # a pile of exactly m = 3000 may be taken whole
    return [p - d for d in (1, 2) if d <= p] + ([0] if p == m == 3000 else [])
def guess(n):
    return n % 3 != 0
