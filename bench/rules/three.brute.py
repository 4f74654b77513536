import sys
from functools import cache

sys.setrecursionlimit(10**4)


@cache
def win(a, b, c):
    return (
        any(not win(a - d, b, c) for d in range(1, a + 1))
        or any(not win(a, b - d, c) for d in range(1, b + 1))
        or any(not win(a, b, c - d) for d in range(1, c + 1))
        or any(not win(a - d, b - d, c) for d in range(1, min(a, b) + 1))
        or any(not win(a - d, b, c - d) for d in range(1, min(a, c) + 1))
        or any(not win(a, b - d, c - d) for d in range(1, min(b, c) + 1))
    )


print("First" if win(*map(int, input().split())) else "Second")
