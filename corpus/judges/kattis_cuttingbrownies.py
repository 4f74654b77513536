# Kattis, Cutting Brownies.
# Vicky cuts one piece across its breadth, Harry across its depth. The input says who starts.
from boyi import *

tests(10)
line(b=Int(1, 500), d=Int(1, 500), name=Str(5, "HVacikry"))
sample("2  3 2 Vicky  4 2 Vicky", "Vicky cannot win\nVicky can win")


def valid(name):
    return name in ("Harry", "Vicky")


def generate(rng, size):
    most = min(size, 500)
    return dict(b=rng.randint(1, most), d=rng.randint(1, most), name=rng.choice(["Harry", "Vicky"]))


def start(b, d):
    return Sum([(b, d)])


def moves(p, name, turn):
    b, d = p
    if (name == "Vicky") == (turn == 0):
        return [Sum([(i, d), (b - i, d)]) for i in range(1, b // 2 + 1)]
    return [Sum([(b, i), (b, d - i)]) for i in range(1, d // 2 + 1)]


def output(name, value):
    return name + (" can win" if value > 0 else " cannot win")


def guess(b, d, name):
    mine, other = (b, d) if name == "Vicky" else (d, b)
    return name + (" can win" if mine.bit_length() > other.bit_length() else " cannot win")
