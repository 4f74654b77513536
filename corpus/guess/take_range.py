"""Take from lo to hi stones; whoever cannot move loses."""

from boyi import *

tests(EOF)
line(n=Int(0, 10**9), lo=Int(1, 10**9), hi=Int("lo", 10**9))


def start(n):
    return n


def moves(p, lo, hi):
    return range(max(0, p - hi), p - lo + 1)


output = ("WIN", "LOST")


def guess(n, lo, hi):
    return n % (lo + hi) >= lo
