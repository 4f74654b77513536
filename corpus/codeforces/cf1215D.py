# Codeforces 1215D.
# Fill in the digits of a ticket; the second player wants its halves to have equal sums.
from boyi import *

line(n=Int(2, 2 * 10**5, step=2))
line(s=Str("n", "?0123456789"))


def valid(s):
    return s.count("?") % 2 == 0


def summary(n, s):
    left, right = s[: n // 2], s[n // 2 :]
    lead = sum(int(c) for c in left if c != "?") - sum(int(c) for c in right if c != "?")
    return (lead, left.count("?"), right.count("?"))


def start(n, s):
    return summary(n, s)


def moves(p):
    lead, left, right = p
    if left + right == 0:
        return SECOND if lead == 0 else FIRST
    steps = [(lead + d, left - 1, right) for d in range(10) if left]
    return steps + [(lead - d, left, right - 1) for d in range(10) if right]


output = ("Monocarp", "Bicarp")


def guess(n, s):
    lead, left, right = summary(n, s)
    return 2 * lead != 9 * (right - left)
