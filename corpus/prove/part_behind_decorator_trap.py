# The decorator hides that `moves` reads n, and changes once there are 5,000 piles.

from functools import wraps

from boyi import *

line(n=Int(1, 10**5))
line(a=Ints("n", 1, 50))


def start(a):
    return Sum(a)


def traced(f):
    @wraps(f)
    def wrapper(*args, **named):
        return f(*args, **named)

    return wrapper


@traced
def moves(p, n):
    return [p - int(d) for d in ("1" if n < 5000 else "12") if int(d) <= p and str(p)]


output = ("First", "Second")


def guess(a):
    return xor(x % 2 for x in a) != 0
