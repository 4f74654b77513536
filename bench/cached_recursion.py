"""The baseline for rules files: a cached recursion that calls `moves` on every position."""

import functools
import runpy
import sys

rules = runpy.run_path(sys.argv[1])
moves = rules["moves"]


@functools.cache
def wins(position: tuple[int, ...]) -> bool:
    return not all([wins(after) for after in moves(position)])


piles = tuple(map(int, sys.stdin.read().split()[1:]))
print(rules["output"][not wins(rules["start"](piles))])
print(wins.cache_info().currsize, "positions", file=sys.stderr)
