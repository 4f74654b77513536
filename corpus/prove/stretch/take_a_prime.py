# The guess is right, and `moves` loops over a range of unknown length.
from boyi import *
line(n=Int(1, 10**5))
output = ("First", "Second")
def start(n):
    return n
def is_prime(p):
    return p > 1 and all(p % d for d in range(2, p))
def moves(p):   # take 1 or 2; or the whole pile if it is a prime above 3
    return [p - d for d in (1, 2) if d <= p] + ([0] if p > 3 and is_prime(p) else [])
def guess(n):   # right: such a prime is no multiple of 3
    return n % 3 != 0
