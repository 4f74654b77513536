# Codeforces 1155B.
# Erase digits until 11 are left; the first player wants an 8 in front.
from boyi import *

line(n=Int(13, 10**5 - 1, step=2))
line(s=Str("n", "0123456789"))


def start(s):
    return [c == "8" for c in s]


def moves(p):
    if len(p) == 11:
        return FIRST if p[0] else SECOND
    return [drop(p, i) for i in range(len(p))]


output = ("YES", "NO")


def guess(n, s):
    return 2 * s[: n - 10].count("8") > n - 11
