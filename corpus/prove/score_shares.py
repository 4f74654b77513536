# Take one stone or two, a point each. The answer is each player's share.
from boyi import *
line(n=Int(0, 10**9))
play = "score"
def start(n):
    return n
def moves(p):
    return [Gain(d, p - d) for d in (1, 2) if d <= p]
def output(n, value):
    return [(n + value) // 2, (n - value) // 2]
def guess(n):
    lead = (0, 1, 2, 1)[n % 4]
    return [(n + lead) // 2, (n - lead) // 2]
