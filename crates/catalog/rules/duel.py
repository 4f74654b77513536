"""Set k adjacent cards to one side. Whoever leaves the row uniform wins; endless play draws."""

from boyi import *

limits(time=1, memory=256)
line(n=Int(1, 10**5), k=Int(1, "n"))
line(s=Str("n", "01"))
ignore_case = False


def start(s):
    return s


def moves(p, n, k):
    after = [p[:i] + c * k + p[i + k :] for i in range(n - k + 1) for c in ("0", "1")]
    return [WIN if q == q[0] * n else q for q in after]


output = ("tokitsukaze", "quailty", "once again")


def guess(n, k, s):
    x, y, z = n - len(s.lstrip(s[0])), n - len(s.rstrip(s[-1])), n - k - 1
    if x + k >= n or y + k >= n or (s[0] == s[-1] and x + y + k >= n):
        return True
    if s[0] != s[-1] and x >= z and y >= z and k >= z:
        return False
    return "once again"
