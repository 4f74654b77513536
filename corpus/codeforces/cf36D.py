# Codeforces 36D.
# A piece goes one down, one right, or k along the diagonal.
from boyi import *

tests(20)
line(k=Int(1, 10**9), n=Int(1, 10**9), m=Int(1, 10**9))


def start(n, m):
    return (n - 1, m - 1)


def moves(p, k):
    a, b = p
    return [(a - x, b - y) for x, y in ((1, 0), (0, 1), (k, k)) if x <= a and y <= b]


output = ("+", "-")


def guess(k, n, m):
    low = min(n, m)
    if low % (k + 1) == 0:
        return True
    if k == 1:
        return (n + m) % 2 == 1
    return (n + m + low // (k + 1)) % 2 == 1
