# Codeforces 1527B1.
# On a palindrome, pay 1 to turn a 0 into a 1, or reverse a word that is no palindrome.
from boyi import *

tests(1000)
line(n=Int(1, 1000))
line(s=Str("n", "01", has="0"))
play = "score"


def valid(s):
    return s == s[::-1]


def generate(rng, size):
    half = "".join(rng.choice("01") for _ in range(min(size, 499)))
    s = half + rng.choice(["", "0", "1"]) + half[::-1]
    return dict(n=len(s), s=s)


def start(s):
    return (s, False)


def moves(p):
    s, just_reversed = p
    if s != s[::-1] and not just_reversed:
        yield (s[::-1], True)
    for i, c in enumerate(s):
        if c == "0":
            yield Gain(-1, (put(s, i, "1"), False))


output = ("ALICE", "BOB", "DRAW")


def guess(s):
    return s.count("0") % 2 == 1 and s.count("0") > 1
