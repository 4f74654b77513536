# AtCoder ABC 201 D.
# Move a token right or down, gaining a point on + and losing one on -.
from boyi import *

line(h=Int(1, 2000), w=Int(1, 2000))
line(grid=Grid("h", "w", "+-"))
sample("3 3  --- +-+ +--", "Takahashi")
sample("2 4  +++- -+-+", "Aoki")
sample("1 1  -", "Draw")
play = "score"


def start():
    return (0, 0)


def moves(p, h, w, grid):
    x, y = p
    for u, v in ((x + 1, y), (x, y + 1)):
        if u < h and v < w:
            yield Gain(1 if grid[u][v] == "+" else -1, (u, v))


output = ("Takahashi", "Aoki", "Draw")


def guess(h, w, grid):
    enter = [-h - w] * (w + 1)
    for x in reversed(range(h)):
        for y in reversed(range(w)):
            lead = 0 if (x, y) == (h - 1, w - 1) else max(enter[y], enter[y + 1])
            enter[y] = (1 if grid[x][y] == "+" else -1) - lead
    return "Draw" if lead == 0 else lead > 0
