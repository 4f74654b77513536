# Mark, where 2^49 may also be taken at once.
# No small table shows that, and the guess is wrong there.

from boyi import *

line(n=Int(1, 10**18))


def start(n):
    return n


def moves(p):
    return [p - 1, p // 2] + ([0] if p == 2**49 else []) if p > 0 else []


output = ("First", "Second")


def guess(n):
    zeros = 0
    while n % 2 == 0:
        n, zeros = n // 2, zeros + 1
    return zeros % 2 == 0
