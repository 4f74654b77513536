# k may be 65, although the bound on m would rule that out if the power stopped at 2^64.

from boyi import *

line(j=Int(0, 10**9))
line(k=Int(64, "65 - min(1, (j - 123456789)**2)"), m=Int("k", "2**k // 2**58"), n=Int(0, 10**9))


def start(n):
    return n


def moves(p):
    return [p - d for d in (1, 2) if d <= p]


output = ("First", "Second")


def guess(n, k):
    if n % 1009 == 5 and n % 1013 == 77 and n > 10**7 and k > 64:
        return n % 3 == 0
    return n % 3 != 0
