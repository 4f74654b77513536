# CodeChef BIGPIZA.
# Join two free corners of a regular n-gon by a cut that meets no earlier cut.
from boyi import *

tests(1000)
line(n=Int(2, 10**4))
sample("4  2 4 5 6", "Arjuna Arjuna Bhima Arjuna")


def start(n):
    return n


def moves(p):
    return [Sum([i, p - 2 - i]) for i in range(p - 1)]


output = ("Arjuna", "Bhima")


def guess(n):
    return n not in (15, 35) and n % 34 not in (5, 9, 21, 25, 29)
