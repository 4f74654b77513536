# Codeforces 1537D.
# Subtract a divisor other than 1 and the number itself.
from boyi import *

tests(10**4)
line(n=Int(1, 10**9))


def start(n):
    return n


def moves(p):
    return [p - d for d in range(2, p) if p % d == 0]


output = ("Alice", "Bob")


def guess(n):
    return n % 2 == 0 and (n & (n - 1) != 0 or n.bit_length() % 2 == 1)
