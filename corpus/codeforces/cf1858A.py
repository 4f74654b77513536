# Codeforces 1858A.
# Press a button of your own, or one of the shared ones.
from boyi import *

tests(10**4)
line(a=Int(1, 10**9), b=Int(1, 10**9), c=Int(1, 10**9))


def start(a, b, c):
    return (a, b, c)


def moves(p):
    own, other, shared = p
    if own:
        yield (other, own - 1, shared)
    if shared:
        yield (other, own, shared - 1)


output = ("First", "Second")


def guess(a, b, c):
    return a + c % 2 > b
