from boyi import *

line(n=Int(1, 10**6))


def start(n):
    return sum(int(digit) ** 2 for digit in str(n))


def moves(p):
    return [p - d for d in (1, 2) if d <= p]


def features(n):
    return {"squares": sum(int(digit) ** 2 for digit in str(n)), "length": len(str(n))}


output = ("First", "Second")
