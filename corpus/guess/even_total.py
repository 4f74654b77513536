"""Pick all numbers in turn; first wants an even total."""

from boyi import *

tests(1000)
line(n=Int(1, 100))
line(a=Ints("n", -(10**9), 10**9))


def start(a):
    return (sorted(x % 2 for x in a), 0)


def moves(p, turn):
    a, t = p
    if not a:
        return SECOND if t else FIRST
    return [(drop(a, a.index(x)), t if turn else t ^ x) for x in set(a)]


output = ("First", "Second")
