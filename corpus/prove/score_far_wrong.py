# Take one or two coins and keep them; the guess is off above 10^8.
from boyi import *

line(n=Int(0, 10**9))
play = "score"


def start(n):
    return n


def moves(p):
    return [Gain(d, p - d) for d in (1, 2) if d <= p]


def guess(n):
    return (0, 1, 2, 1)[n % 4] + n // 10**8
