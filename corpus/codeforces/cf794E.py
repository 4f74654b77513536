# Codeforces 794E.
# Eat an end of a row of carrots; print the last one left after each number of free moves.
from boyi import *

line(n=Int(1, 3 * 10**5))
line(a=Ints("n", 1, 10**9))
play = "score"


def moves(p, a):
    left, right = p
    if left == right:
        return Score(a[left])
    return [(left + 1, right), (left, right - 1)]


def output(n, solve):
    return [max(solve((i, i + n - k - 1)) for i in range(k + 1)) for k in range(n)]


def guess(n, a):
    best = []
    for k in range(n):
        low, high = (n - k - 1) // 2, (n + k) // 2
        if k == n - 1:
            values = a
        elif (n - k) % 2 == 0:
            values = [a[low], a[low + 1], a[high]]
        else:
            values = [min(a[i], max(a[i - 1], a[i + 1])) for i in (low, high)]
        best.append(max(list(values) + best[-2:-1]))
    return best
