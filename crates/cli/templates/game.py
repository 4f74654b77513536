"""Take 1 to k stones from a pile of n. A player who cannot move loses.

Change this into your problem. Then, with this file as GAME:
    boyi table GAME          who wins the small cases
    boyi play GAME           play an input against perfect play
    boyi guess GAME          look for a formula
    boyi prove GAME          prove `guess` for every input
    boyi hack GAME sol.cpp   find an input that breaks a program
"""

from boyi import *

# The judge's limits, in seconds and MiB. If it takes "yes" for "YES", add `ignore_case = True`.
limits(time=2, memory=256)

# The input, line by line. Leave out `tests` if there is one case. A bound may be a string such as
# "n - 1". There are also Ints("n", 1, 100), Str("n", "ab"), Rows("n", x=Int(1, 9)),
# Grid("n", "m", ".#"), Tree("n"), Parents("n") and Graph("n", "m").
tests(100)
line(n=Int(1, 10**9), k=Int(1, 10**9))

# The statement's samples, as input and output. Every command first holds the rules against them.
sample("2\n4 3\n5 3", "Second\nFirst")

# "normal": no move loses. "misere": no move wins. "score": moves are Gain(points, position).
play = "normal"


def start(n):
    """The first position. Ask for any input field by name."""
    return n


def moves(p, k):
    """Each position one move from p. Or: Sum([parts]), Again(position), WIN, LOSE, DRAW."""
    return [p - take for take in range(1, min(p, k) + 1)]


# What to print when the first player wins, and when the second does.
output = ("First", "Second")


def guess(n, k):
    """Optional: your formula, True if the first player wins. Delete it until you have one."""
    return n % (k + 1) != 0
