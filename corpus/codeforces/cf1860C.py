# Codeforces 1860C.
# Move a chip left to a smaller element; no move wins. Count the places worth starting on.
from boyi import *

tests(10**4, sum_n=3 * 10**5)
line(n=Int(1, 3 * 10**5))
line(a=Ints("n", 1, "n", distinct=True))
play = "misere"


def moves(i, a):
    return [j for j in range(i) if a[j] < a[i]]


def output(n, solve):
    return sum(solve(i) < 0 for i in range(n))


def guess(n, a):
    least = lucky = n + 1
    count = 0
    for x in a:
        if least < x < lucky:
            lucky = x
            count += 1
        least = min(least, x)
    return count
