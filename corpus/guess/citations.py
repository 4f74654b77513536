from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 0, 10**9))


def moves(p, turn):  # the players show k items in all, and none may be below k
    k, shown, rest = p
    if shown == k:
        return FIRST
    return [(k, shown + 1, drop(rest, i)) for i in range(len(rest)) if rest[i] >= k][:1] or SECOND


def output(n, a, solve):
    return max(k for k in range(n + 1) if solve((k, 0, sorted(a))) > 0)
