"""Take one stone from a pile. Whoever cannot, or leaves two equal piles, loses."""

from boyi import *

limits(time=1, memory=256)
line(n=Int(1, 10**5))
line(a=Ints("n", 0, 10**9))
ignore_case = False


def start(a):
    return a


def moves(p):
    after = [put(p, i, p[i] - 1) for i in range(len(p)) if p[i] > 0]
    return [q if len(set(q)) == len(q) else LOSE for q in after]


output = ("sjfnb", "cslnb")


def guess(n, a):
    twins = [a[i] for i in range(n) for j in range(i) if a[i] == a[j]]
    if len(twins) > 1 or any(x == 0 or x - 1 in a for x in twins):
        return False
    return (sum(a) - n * (n - 1) // 2) % 2 == 1
