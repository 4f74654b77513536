# Codeforces 1920B.
# Alice removes up to k numbers, then Bob negates up to x; she wants a large sum.
from itertools import combinations

from boyi import *

tests(10**4, sum_n=2 * 10**5)
line(n=Int(1, 2 * 10**5), k=Int(1, "n"), x=Int(1, "n"))
line(a=Ints("n", 1, 1000))
play = "score"


def start(a):
    return (0, sorted(a))


def moves(p, k, x):
    stage, a = p
    if stage == 2:
        return Score(sum(a))
    for count in range(min(x if stage else k, len(a)) + 1):
        for chosen in combinations(range(len(a)), count):
            if stage == 0:
                yield (1, [y for i, y in enumerate(a) if i not in chosen])
            else:
                yield (2, [sum(-y if i in chosen else y for i, y in enumerate(a))])


def guess(n, k, x, a):
    sums = [0]
    for y in sorted(a):
        sums.append(sums[-1] + y)
    return max(2 * sums[max(kept - x, 0)] - sums[kept] for kept in range(n - k, n + 1))
