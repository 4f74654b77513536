# Codeforces 1943A.
# Alice collects numbers and Bob deletes them; she wants a large mex.
from boyi import *

tests(2 * 10**4, sum_n=2 * 10**5)
line(n=Int(1, 2 * 10**5))
line(a=Ints("n", 0, "n - 1"))
play = "score"


def start(a):
    return (sorted(a), 0)


def moves(p, turn):
    rest, held = p
    if not rest:
        return Score((held ^ (held + 1)).bit_length() - 1)
    return [(drop(rest, i), held if turn else held | 1 << x) for i, x in enumerate(rest)]


def guess(n, a):
    counts = [0] * (n + 1)
    for x in a:
        counts[x] += 1
    singles = [x for x in range(n) if counts[x] == 1]
    return min([counts.index(0)] + singles[1:2])
