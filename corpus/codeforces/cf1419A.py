# Codeforces 1419A.
# The first player marks digits at odd places, the second at even ones; an odd last digit wins.
from boyi import *

tests(100)
line(n=Int(1, 1000))
line(s=Str("n", "0123456789"))


def start(s):
    digits = [int(c) % 2 for c in s]
    return (sorted(digits[::2]), sorted(digits[1::2]))


def moves(p, turn):
    left = p[0] + p[1]
    if len(left) == 1:
        return FIRST if left[0] else SECOND
    return [put(p, turn, drop(p[turn], i)) for i in range(len(p[turn]))]


output = ("1", "2")


def guess(n, s):
    if n % 2 == 1:
        return any(int(c) % 2 for c in s[::2])
    return all(int(c) % 2 for c in s[1::2])
