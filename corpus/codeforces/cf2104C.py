# Codeforces 2104C.
# Alice shows a card and Bob answers; the higher takes both, but 1 beats n.
from boyi import *

tests(5000)
line(n=Int(2, 50))
line(s=Str("n", "AB"))


def valid(s):
    return "A" in s and "B" in s


def start(s):
    return (s, -1)


def moves(p, n, turn):
    s, shown = p
    if turn == 0:
        return [(s, i) for i in range(n) if s[i] == "A"]
    answers = [i for i in range(n) if s[i] == "B"]
    beats = [(i > shown) != (abs(i - shown) == n - 1) for i in answers]
    return [(put(s, shown, "B") if won else put(s, i, "A"), -1) for i, won in zip(answers, beats)]


output = ("Alice", "Bob", "Bob")


def guess(s):
    if s[-1] == "B":
        return s.count("B") == 1 and s[0] == "A"
    return s[0] == "A" or s[-2] == "A"
