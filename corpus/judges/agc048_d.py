# AtCoder AGC 048 D.
# The first player takes stones from the leftmost pile, and the second from the rightmost.
from boyi import *

tests(100)
line(n=Int(1, 100))
line(a=Ints("n", 1, 10**9))
sample("3  1 10  2 3 2  3 2 1 2", "First First Second")


def start(a):
    return a


def moves(p, turn):
    if not p:
        return []
    i = 0 if turn == 0 else len(p) - 1
    return [drop(p, i)] + [put(p, i, x) for x in range(1, p[i])]


output = ("First", "Second")


def guess(n, a):
    # For each stretch of piles, the least end pile with which its owner wins when moving first.
    left, right = [1] * n, [1] * n
    for d in range(1, n):
        left, right = (
            [
                1 if a[i + d] < right[i + 1] else a[i + d] - right[i + 1] + left[i] + 1
                for i in range(n - d)
            ],
            [1 if a[i] < left[i] else a[i] - left[i] + right[i + 1] + 1 for i in range(n - d)],
        )
    return a[0] >= left[0]
