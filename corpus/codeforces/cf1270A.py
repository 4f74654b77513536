# Codeforces 1270A.
# Both play a card, and the higher one takes both. Here the first player shows theirs first.
from boyi import *

tests(100)
line(n=Int(2, 100), k=Int(1, "n - 1"))
line(cards=Ints("n", 1, "n", distinct=True))


def start(k, cards):
    return (sorted(cards[:k]), sorted(cards[k:]), 0)


def moves(p, turn):
    first, second, shown = p
    if turn == 0:
        if not second:
            return FIRST
        return [(drop(first, i), second, x) for i, x in enumerate(first)]
    return [
        (sorted(first + (shown, y)), drop(second, i), 0)
        if shown > y
        else (first, sorted(second + (shown,)), 0)
        for i, y in enumerate(second)
    ]


output = ("YES", "NO", "NO")


def guess(n, k, cards):
    return n in cards[:k]
