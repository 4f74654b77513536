# AtCoder ARC 087 E.
# Add a binary word of at most l letters to a set in which no word starts another.
from boyi import *

line(n=Int(1, 10**5), l=Int(1, 10**18))
line(words=Rows("n", s=Str((1, "min(l, 10**5)"), "01")))
sample("2 2  00 01", "Alice")
sample("2 3  101 11", "Bob")


def valid(words):
    words = sorted(words)
    clash = any(words[i].startswith(words[i - 1]) for i in range(1, len(words)))
    return not clash and sum(map(len, words)) <= 10**5


def start(words):
    return set(words)


def moves(p, l):
    for size in range(1, l + 1):
        for bits in range(2**size):
            new = bin(bits)[2:].zfill(size)
            if not any(new.startswith(s) or s.startswith(new) for s in p):
                yield p | {new}


output = ("Alice", "Bob")


def guess(l, words):
    heights, waiting = [], [(words, 0)]
    for group, depth in waiting:
        if not group:
            heights.append(l - depth + 1)
        elif len(group[0]) > depth:
            waiting += [([s for s in group if s[depth] == c], depth + 1) for c in "01"]
    return xor(h & -h for h in heights) != 0
