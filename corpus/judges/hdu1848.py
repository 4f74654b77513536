# HDU 1848.
# Take a Fibonacci number of stones from one of three piles.
from boyi import *

tests(until="0 0 0")
line(m=Int(1, 1000), n=Int(1, 1000), p=Int(1, 1000))
sample("1 1 1\n1 4 1\n0 0 0", "Fibo\nNacci")
FIBONACCI = [1, 2]
while FIBONACCI[-1] < 1000:
    FIBONACCI.append(FIBONACCI[-2] + FIBONACCI[-1])


def start(m, n, p):
    return Sum([m, n, p])


def moves(pile):
    return [pile - d for d in FIBONACCI if d <= pile]


output = ("Fibo", "Nacci")


def guess(m, n, p):
    grundy = []
    for pile in range(max(m, n, p) + 1):
        seen = {grundy[pile - d] for d in FIBONACCI if d <= pile}
        grundy.append(min(set(range(len(seen) + 1)) - seen))
    return grundy[m] ^ grundy[n] ^ grundy[p] != 0
