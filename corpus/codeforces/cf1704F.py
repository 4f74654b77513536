# Codeforces 1704F.
# Whiten two neighbouring cells, one of which has your own colour.
from boyi import *

tests(10**4, sum_n=5 * 10**5)
line(n=Int(2, 5 * 10**5))
line(s=Str("n", "RB"))


def start(s):
    return s


def moves(p, turn):
    return [p[:i] + "WW" + p[i + 2 :] for i in range(len(p) - 1) if "RB"[turn] in p[i : i + 2]]


output = ("Alice", "Bob")


def guess(n, s):
    if s.count("R") != s.count("B"):
        return s.count("R") > s.count("B")
    values = [0, 0]
    for size in range(2, 136):
        seen = {values[i] ^ values[size - 2 - i] for i in range(size - 1)}
        values.append(min(set(range(20)) - seen))
    cuts = [0] + [i for i in range(1, n) if s[i] == s[i - 1]] + [n]
    sizes = [end - begin for begin, end in zip(cuts, cuts[1:])]
    return xor(values[x if x < 136 else 102 + x % 34] for x in sizes) != 0
