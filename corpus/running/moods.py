# Behaves as the first word of its input says.
import sys


def recurse(depth):
    return recurse(depth - 1) + 1 if depth else 0


mood, number = input().split()
number = int(number)
assert mood != "crash"
if __name__ == "__main__" and mood == "double":
    print(2 * number)
if mood == "recurse":
    sys.setrecursionlimit(10**6)
    print(recurse(number))
if mood == "allocate":
    print((b"\1" * (number << 20))[-1])
while mood == "spin":
    pass
