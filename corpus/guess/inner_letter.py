"""Erase an inner letter whose neighbours differ."""

from boyi import *

tests(1000)
line(s=Str((3, 10**5), "abcdefghijklmnopqrstuvwxyz"))


def valid(s):
    return all(x != y for x, y in zip(s, s[1:]))


def generate(rng, size):
    al = "abcdefghijklmnopqrstuvwxyz"[: rng.choice([2, 3, 4, 26])]
    s = [rng.choice(al)]
    for _ in range(rng.randint(2, min(size + 2, 99999))):
        s.append(rng.choice(al.replace(s[-1], "")))
    return dict(s="".join(s))


def start(s):
    return s


def moves(p):
    return [drop(p, i) for i in range(1, len(p) - 1) if p[i - 1] != p[i + 1]]


output = ("First", "Second")
