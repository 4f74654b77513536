"""Holds boyi against a baseline for each speed target, in one run.

Usage: run.py [GROUP...], of: search heaps hack turnaround graphs table rules.
Exits 1 if a target is missed.
"""

from __future__ import annotations

import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import graphs as large_graphs
import hunts
import rules_files
from measure import Cost, Job, race

BENCH = Path(__file__).resolve().parent
ROOT = BENCH.parent
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
WORK = TARGET / "bench"
BOYI = TARGET / "release" / "boyi"

# What was measured, ours and the baseline's figure, the target, and whether it is met.
Row = tuple[str, str, str, str, bool]


def compiled(source: Path) -> Path:
    program = WORK / source.stem
    subprocess.run(["g++", "-O2", "-std=c++17", "-o", program, source], check=True)
    return program


def agreeing(ours: Cost, baseline: Cost) -> tuple[Cost, Cost]:
    if ours.output != baseline.output:
        sys.exit(f"the answers differ: {ours.output!r} and {baseline.output!r}")
    return ours, baseline


def times(work: str, ours: Cost, baseline: Cost, speed_up: float, by_cpu: bool = True) -> Row:
    mine, theirs = (cost.cpu_seconds if by_cpu else cost.seconds for cost in (ours, baseline))
    ratio, figures = theirs / mine, (f"{mine:.3f} s", f"{theirs:.3f} s")
    if speed_up >= 1:
        return work, *figures, f"{ratio:.1f} times faster (target {speed_up:g})", ratio >= speed_up
    verdict = f"{1 / ratio:.2f} of its time (target {1 / speed_up:.3g})"
    return work, *figures, verdict, ratio >= speed_up


def memories(work: str, ours: Cost, baseline: Cost, most: float) -> Row:
    figures = f"{ours.megabytes:.0f} MB", f"{baseline.megabytes:.0f} MB"
    return work, *figures, f"target {most:.0f} MB", ours.megabytes <= most


def by_search(game: str, stdin: str) -> Job:
    return Job([BOYI, "solve", game, "--by", "search"], stdin)


def search() -> Iterator[Row]:
    def against(game: str, stdin: str, source: str, rounds: int) -> tuple[Cost, Cost]:
        baseline = Job([compiled(BENCH / "baselines" / source)], stdin)
        return agreeing(*race([by_search(game, stdin), baseline], WORK, rounds))

    ours, baseline = against("stone-game", "7\n10 20 30 40 50 60 71\n", "stone_map.cpp", 3)
    yield times("stone-game by search", ours, baseline, 8)
    yield memories("  memory", ours, baseline, baseline.megabytes / 2)
    ours, baseline = against("duel", "22 2\n0101100101001011010011\n", "duel_dense.cpp", 7)
    yield times("duel by search", ours, baseline, 1 / 2)
    yield memories("  memory", ours, baseline, 100)
    large, small = race([by_search("one-two-k", f"1\n{n} 3\n") for n in (10**7, 10**6)], WORK, 7)
    # "About ten times" leaves room for the caches, which the smaller table fits.
    yield times("one-two-k, n = 10^7 against 10^6", large, small, 1 / 12)
    yield memories("  memory", large, small, 10 * small.megabytes)


def heaps() -> Iterator[Row]:
    peer = shutil.which("ogsolve") or WORK / "bin" / "ogsolve"
    if not Path(peer).exists():
        install = ["cargo", "install", "--quiet", "ogsolve@0.0.7", "--root", str(WORK)]
        subprocess.run(install, check=True)
    for code, last, rounds in ("0.16", "500000", 7), ("0.56", "650000", 7), ("0.6", "524287", 3):
        modes = [Job([peer, code, "-n", last, "-m", mode]) for mode in ("rc", "rcs", "rc2", "rc2s")]
        ours, *theirs = race([Job([BOYI, "heaps", code, "--upto", last]), *modes], WORK, rounds)
        # Time on the clock counts here, since boyi may use a second core.
        best = min(theirs, key=lambda cost: cost.seconds)
        yield times(f"heaps {code} --upto {last}", ours, best, 3, by_cpu=False)


def hack() -> Iterator[Row]:
    for name, rate, usual in hunts.rates(BOYI, WORK):
        figures = f"{rate:.0f}", f"{usual:.1f}", f"{rate / usual:.0f} times as many (target 20)"
        yield f"hack {name}, a CPU-second", *figures, rate >= 20 * usual
    for name, seeds in hunts.wythoff_refutations(BOYI, WORK):
        yield name, f"{seeds} seeds", "", "refuted in 3 s (target 5 seeds)", seeds == 5


def at_most(work: str, ours: float, baseline: float, most: float) -> Row:
    verdict = f"{ours / baseline:.2f} of its CPU time (target {most:g})"
    return work, f"{ours:.3f} s", f"{baseline:.3f} s", verdict, ours <= most * baseline


def rules() -> Iterator[Row]:
    idle, idle_pypy = rules_files.start_ups(BOYI, WORK)
    ratios = []
    for costs in rules_files.costs(BOYI, WORK, compiled):
        solve, pypy, cpp = costs.solve, costs.pypy, costs.cpp.cpu_seconds
        search = max(solve.cpu_seconds - idle.cpu_seconds, 0.001)
        ratios.append(search / cpp)
        yield at_most(f"{costs.name} less start-up, against C++", search, cpp, 6)
        yield at_most("  with start-up, against PyPy", solve.cpu_seconds, pypy.cpu_seconds, 0.5)
        # This is the larger of boyi's and its worker's, and not their sum.
        ours, theirs = solve.megabytes - idle.megabytes, pypy.megabytes - idle_pypy.megabytes
        figures = f"{ours:.0f} MB", f"{theirs:.0f} MB"
        yield "  memory above start-up", *figures, "target less than PyPy", ours <= theirs
        yield at_most("  explain, against solve", costs.explain.cpu_seconds, solve.cpu_seconds, 3)
    mean = statistics.geometric_mean(ratios)
    yield "geometric mean against C++", "", "", f"{mean:.2f} (target 2.5)", mean <= 2.5
    for name, cost in rules_files.large_examples(BOYI, WORK):
        verdict = f"{cost.megabytes:.0f} MB, within the default budget"
        yield name, f"{cost.cpu_seconds:.3f} s", "", verdict, True


def table() -> Iterator[Row]:
    baseline = compiled(BENCH / "baselines/wythoff_table.cpp")
    ours, loop = rules_files.table_costs(BOYI, WORK, baseline)
    yield at_most("table of 10^6 cells, against C++", ours.cpu_seconds, loop.cpu_seconds, 3)


def turnaround() -> Iterator[Row]:
    yield at_most("edit to counterexample, against g++", *hunts.edit_costs(BOYI, WORK), 0.5)
    rate, usual = hunts.game_rates(BOYI, WORK)
    figures = f"{rate:.0f}", f"{usual:.0f}", f"{rate / usual:.1f} times as many (target 2)"
    yield "interactive games, a CPU-second", *figures, rate >= 2 * usual


def graphs() -> Iterator[Row]:
    build = ["cargo", "build", "--quiet", "--release", "-p", "boyi-cases", "--example", "graphs"]
    subprocess.run(build, cwd=ROOT, check=True)
    for work, slowest, large, small in large_graphs.costs(BOYI.parent / "examples/graphs", WORK):
        yield f"{work}, slowest shape", f"{slowest:.3f} s", "", "target 1 s", slowest < 1
        # "About ten times" leaves room for the caches, which the smaller graph fits.
        verdict = f"{large / small:.1f} times (target about 10)"
        yield "  against a tenth", f"{large:.3f} s", f"{small:.3f} s", verdict, large < 15 * small


# A child's peak memory is never below ours, so `rules`, with its large inputs, goes last.
BENCHMARKS: dict[str, Callable[[], Iterator[Row]]] = {
    group.__name__: group for group in (search, heaps, hack, turnaround, graphs, table, rules)
}


def main() -> int:
    names = sys.argv[1:] or list(BENCHMARKS)
    if not set(names) <= set(BENCHMARKS):
        print(__doc__, file=sys.stderr)
        return 2
    subprocess.run(["cargo", "build", "--quiet", "--release", "-p", "boyi"], cwd=ROOT, check=True)
    WORK.mkdir(parents=True, exist_ok=True)
    print(f"{'':40}{'boyi':>10}{'baseline':>10}")
    all_met = True
    for name in names:
        for work, ours, baseline, verdict, is_met in BENCHMARKS[name]():
            print(f"{work:40}{ours:>10}{baseline:>10}  {verdict}{'' if is_met else '  MISSED'}")
            sys.stdout.flush()
            all_met &= is_met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
