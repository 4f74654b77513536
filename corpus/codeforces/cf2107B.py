# Codeforces 2107B.
# Take one apple; whoever leaves the boxes more than k apart loses.
from boyi import *

tests(10**4, sum_n=10**5)
line(n=Int(2, 10**5), k=Int(1, 10**9))
line(a=Ints("n", 1, 10**9))


def start(a):
    return sorted(a)


def moves(p, k):
    after = [sorted(put(p, i, x - 1)) for i, x in enumerate(p) if x > 0]
    return [q for q in after if q[-1] - q[0] <= k]


output = ("Tom", "Jerry")


def guess(k, a):
    b = sorted(a)
    return max(b[-1] - 1, b[-2]) - min(b[0], b[-1] - 1) <= k and sum(a) % 2 == 1
