# Codeforces 1290A.
# People take an end of an array. You are m-th, and may first fix the choices of k people.
from boyi import *

tests(1000, sum_n=3500)
line(n=Int(1, 3500), m=Int(1, "n"), k=Int(0, "n - 1"))
line(a=Ints("n", 1, 10**9))
play = "score"


def start(n):
    return (0, 0)


def moves(p, n, m, k, a):
    stage, front = p
    fixed = min(k, m - 1)
    if stage == 0:
        return [(1, i) for i in range(fixed + 1)]
    if stage == 1:
        return [(2, front + i) for i in range(m - fixed)]
    return Score(max(a[front], a[front + n - m]))


def guess(n, m, k, a):
    fixed = min(k, m - 1)
    ends = [max(a[i], a[i + n - m]) for i in range(m)]
    return max(min(ends[i : i + m - fixed]) for i in range(fixed + 1))
