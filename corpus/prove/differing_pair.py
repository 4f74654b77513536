# Codeforces 1373B: remove two neighbours that differ; stuck loses.
from boyi import *
line(s=Str((1, 10**5), "01"))
def start(s):
    return s
def moves(p):
    return [p[:i] + p[i + 2 :] for i in range(len(p) - 1) if p[i] != p[i + 1]]
output = ("First", "Second")
def guess(s):
    return min(s.count("0"), s.count("1")) % 2 == 1
