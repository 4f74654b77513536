# AtCoder ARC 105 D.
# Empty the bags onto dishes, one a turn, and then play Nim on the dishes.
from boyi import *

tests(10**5, sum_n=2 * 10**5)
line(n=Int(1, 10**5))
line(a=Ints("n", 1, 10**9))
sample("2  1 10  2 1 2", "Second First")


def start(n, a):
    return (sorted(a), [0] * n)


def moves(p):
    bags, dishes = p
    for j, dish in enumerate(dishes):
        for i, bag in enumerate(bags):
            yield (drop(bags, i), sorted(put(dishes, j, dish + bag)))
        if not bags:
            for left in range(dish):
                yield (bags, sorted(put(dishes, j, left)))


output = ("First", "Second")


def guess(n, a):
    a = sorted(a)
    return n % 2 == 0 and a[::2] != a[1::2]
