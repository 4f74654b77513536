# Codeforces 2140C.
# Swap two numbers at the price of their distance, or stop; Alice wants a large alternating sum.
from boyi import *

tests(10**4, sum_n=2 * 10**5)
line(n=Int(1, 2 * 10**5))
line(a=Ints("n", 1, 10**9))
play = "score"


def start(a):
    return (a, 3)


def moves(p, turn):
    a, left = p
    yield Score(sum(a[::2]) - sum(a[1::2]))
    for j in range(len(a) if left else 0):
        for i in range(j):
            yield Gain(i - j if turn else j - i, (put(put(a, i, a[j]), j, a[i]), left - 1))


def guess(n, a):
    gain = (n - 1) // 2 * 2
    plus, minus = -(10**18), -(10**18)
    for j, x in enumerate(a):
        if j % 2:
            gain, minus = max(gain, plus + 2 * x + j), max(minus, 2 * x - j)
        else:
            gain, plus = max(gain, minus - 2 * x + j), max(plus, -2 * x - j)
    return sum(a[::2]) - sum(a[1::2]) + gain
