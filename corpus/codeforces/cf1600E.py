# Codeforces 1600E.
# Take an end of an array; the numbers taken must strictly increase.
from boyi import *

line(n=Int(1, 2 * 10**5))
line(a=Ints("n", 0, 10**9))


def start(n):
    return (0, n - 1, -1)


def moves(p, a):
    left, right, last = p
    if left <= right and a[left] > last:
        yield (left + 1, right, a[left])
    if left <= right and a[right] > last:
        yield (left, right - 1, a[right])


output = ("Alice", "Bob")


def guess(n, a):
    def rise(b):
        return next((i for i in range(1, n) if b[i] <= b[i - 1]), n)

    return rise(a) % 2 == 1 or rise(a[::-1]) % 2 == 1
