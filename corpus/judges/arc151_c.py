# AtCoder ARC 151 C.
# Write 0 or 1 in an empty cell of a strip, never beside the same digit.
from boyi import *

line(n=Int(1, 10**18), m=Int(0, "min(n, 2 * 10**5)"))
line(marks=Rows("m", x=Int(1, "n"), y=Int(0, 1)))
sample("7 2  2 0  4 1", "Takahashi")
sample("3 3  1 1  2 0  3 1", "Aoki")


def valid(marks):
    return all(v - x > (y == w) for (x, y), (v, w) in zip(marks, marks[1:]))


def gaps(n, marks):
    ends = [(0, None), *marks, (n + 1, None)]
    return [(y, v - x - 1, w) for (x, y), (v, w) in zip(ends, ends[1:])]


def start(n, marks):
    return Sum(gaps(n, marks))


def moves(p):
    left, size, right = p
    for i in range(size):
        for digit in (0, 1):
            if (i > 0 or digit != left) and (i < size - 1 or digit != right):
                yield Sum([(left, i, digit), (digit, size - 1 - i, right)])


output = ("Takahashi", "Aoki")


def guess(n, m, marks):
    if m == 0:
        return n % 2 == 1
    return xor(size if None in (y, w) else int(y == w) for y, size, w in gaps(n, marks)) != 0
