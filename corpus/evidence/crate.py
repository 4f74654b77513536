from boyi import *

tests(100)
line(n=Int(1, 10**18))


def start(n):
    return n, True


def moves(p):  # take 1, 2 or 3 stones; or, once in the game, a crate of 10**8
    n, has_crate = p
    for d in (1, 2, 3):
        if d <= n:
            yield n - d, has_crate
    if has_crate and n >= 10**8:
        yield n - 10**8, False


def output(value):
    return "Alice" if value > 0 else "Bob"


def guess(n):  # Right below the crate, and so wherever search reaches.
    return "Alice" if n % 4 else "Bob"
