"""`boyi solve` on rules files, beside the brute force and the C++ that a contestant would write.

Each `rules/NAME.in` has a `NAME.brute.py` and a `NAME.cpp`. Its rules file is beside it, or among
the contest problems of the tests.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import Cost, Job, race

WORKLOADS = Path(__file__).resolve().parent / "rules"
CONTEST_PROBLEMS = WORKLOADS.parents[1] / "corpus/solve"
ROUNDS = 3


def costs(
    boyi: Path, work: Path, compiled: Callable[[Path], Path]
) -> Iterator[tuple[str, Cost, Cost, Cost]]:
    """The name of each workload, and its cost in boyi, in the brute force and in C++."""
    for path in sorted(WORKLOADS.glob("*.in")):
        rules, stdin = path.with_suffix(".py"), path.read_text()
        rules = rules if rules.exists() else CONTEST_PROBLEMS / rules.name
        jobs = [
            Job([boyi, "solve", rules, "--python", sys.executable], stdin),
            Job([sys.executable, path.with_suffix(".brute.py")], stdin),
            Job([compiled(path.with_suffix(".cpp"))], stdin),
        ]
        ours, brute, cpp = race(jobs, work, ROUNDS)
        if not ours.output == brute.output == cpp.output:
            sys.exit(f"the answers to {path.name} differ")
        yield path.stem, ours, brute, cpp
