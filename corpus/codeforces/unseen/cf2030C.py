# Codeforces 2030C.
# Put `and` or `or` between truth values; Alice wants the whole to be true.
from boyi import *

tests(10**4, sum_n=2 * 10**5)
line(n=Int(2, 2 * 10**5))
line(s=Str("n", "01"))


def start(n):
    return "?" * (n - 1)


def moves(p, s):
    if "?" not in p:
        text = "".join(bit + sign for bit, sign in zip(s, p + "&"))
        return FIRST if any("0" not in run for run in text.split("|")) else SECOND
    return [put(p, i, sign) for i in range(len(p)) if p[i] == "?" for sign in "&|"]


output = ("YES", "NO")


def guess(s):
    return "11" in "1" + s + "1"
