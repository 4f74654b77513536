"""`boyi solve` on rules files, beside the brute force and the C++ that a contestant would write.

Each workload in `rules/` has a `NAME.cpp`, a `NAME.brute.py`, and a `NAME.in` or a `NAME.make.py`
that prints one. Its rules file is beside them, or among the contest problems of the tests.
"""

from __future__ import annotations

import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import Cost, Job, race

WORKLOADS = Path(__file__).resolve().parent / "rules"
ROOT = WORKLOADS.parents[1]
ROUNDS = 3
# The benchmark must not fail for want of time on a busy machine.
BUDGET = ["--budget-secs", "600"]


@dataclass
class Costs:
    name: str
    solve: Cost
    explain: Cost
    pypy: Cost
    cpp: Cost


def start_ups(boyi: Path, work: Path) -> list[Cost]:
    """What `solve` and PyPy cost with nothing to do."""
    solve = Job([boyi, "solve", ROOT / "examples/wythoff.py", "--python", sys.executable], "1 2\n")
    return race([solve, Job(["pypy3", "-c", "pass"])], work, 2 * ROUNDS + 1)


def _maker(name: str) -> Path:
    return WORKLOADS / f"{name}.make.py"


def _input(name: str) -> str:
    if _maker(name).exists():
        return subprocess.check_output([sys.executable, _maker(name)], text=True)
    return (WORKLOADS / f"{name}.in").read_text()


def costs(boyi: Path, work: Path, compiled: Callable[[Path], Path]) -> Iterator[Costs]:
    # A child's peak memory is never below ours, which a large input raises for good: those go last.
    for source in sorted(WORKLOADS.glob("*.cpp"), key=lambda x: (_maker(x.stem).exists(), x)):
        rules, stdin = source.with_suffix(".py"), _input(source.stem)
        rules = rules if rules.exists() else ROOT / "corpus/solve" / rules.name
        jobs = [
            Job([boyi, "solve", rules, "--python", sys.executable, *BUDGET], stdin),
            Job([boyi, "explain", rules, "--python", sys.executable, *BUDGET], stdin),
            Job(["pypy3", source.with_suffix(".brute.py")], stdin),
            Job([compiled(source)], stdin),
        ]
        found = Costs(source.stem, *race(jobs, work, ROUNDS))
        if not found.solve.output == found.pypy.output == found.cpp.output:
            sys.exit(f"the answers to {source.stem} differ")
        yield found


def table_costs(boyi: Path, work: Path, baseline: Path) -> list[Cost]:
    """A million cells of Wythoff's game, by `table` and by a C++ loop."""
    table = Job([boyi, "table", ROOT / "examples/wythoff.py", "a=0..999", "b=0..999", *BUDGET])
    return race([table, Job([baseline])], work, ROUNDS)


def large_examples(boyi: Path, work: Path) -> Iterator[tuple[str, Cost]]:
    """Two examples on large inputs. A run that exceeds the default budget ends the benchmark."""
    rng = random.Random(1)
    for name, count, most in ("deque.py", 3000, 10**9), ("nim_move.py", 500_000, 100):
        stdin = f"{count}\n{' '.join(str(rng.randint(1, most)) for _ in range(count))}\n"
        solve = Job([boyi, "solve", ROOT / "examples" / name, "--python", sys.executable], stdin)
        yield f"{name}, {count} numbers", race([solve], work, ROUNDS)[0]
