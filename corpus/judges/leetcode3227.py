# LeetCode 3227, with the string given as one word.
# Delete a substring: Alice one with an odd number of vowels, Bob one with an even number.
from boyi import *

line(s=Str((1, 10**5), "abcdefghijklmnopqrstuvwxyz"))
sample("leetcoder", "true")
sample("bbcd", "false")


def start(s):
    return s


def moves(p, turn):
    for i in range(len(p)):
        for j in range(i + 1, len(p) + 1):
            if sum(c in "aeiou" for c in p[i:j]) % 2 != turn:
                yield p[:i] + p[j:]


output = ("true", "false")


def guess(s):
    return any(c in "aeiou" for c in s)
