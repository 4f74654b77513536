# Codeforces 1104B.
# Delete two equal neighbouring letters.
from boyi import *

line(s=Str((1, 10**5), "abcdefghijklmnopqrstuvwxyz"))


def start(s):
    return s


def moves(p):
    return [p[:i] + p[i + 2 :] for i in range(len(p) - 1) if p[i] == p[i + 1]]


output = ("Yes", "No")


def guess(s):
    stack = []
    for c in s:
        if stack and stack[-1] == c:
            stack.pop()
        else:
            stack.append(c)
    return (len(s) - len(stack)) // 2 % 2 == 1
