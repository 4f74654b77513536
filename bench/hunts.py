"""Compared cases per CPU-second: a default hunt, and the shell loop around the same program."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measure import Cost, Job, race

BENCH = Path(__file__).resolve().parent
ROUNDS = 3

# Each program, and the cases that its loop gets through in a few seconds.
PROGRAMS = {
    "C++": (BENCH.parent / "corpus/programs/stone_correct.cpp", 600),
    "Python": (BENCH / "programs/stone_correct.py", 100),
    "Java": (BENCH / "programs/StoneCorrect.java", 40),
    "Java, loaded anew": (BENCH / "programs/StoneStatics.java", 40),
}


def command(source: Path, work: Path) -> list[str | Path]:
    """Builds `source` as a user would, and says how to run it."""
    if source.suffix == ".py":
        return [sys.executable, source]
    if source.suffix == ".java":
        subprocess.run(["javac", "-d", work, source], check=True)
        return ["java", "-cp", work, source.stem]
    subprocess.run(["g++", "-O2", "-std=c++17", "-o", work / source.stem, source], check=True)
    return [work / source.stem]


def compared(hunt: Cost) -> int:
    return sum(part["cases"] for part in json.loads(hunt.output)["coverage"] if part["oracle"])


def rates(boyi: Path, work: Path) -> Iterator[tuple[str, float, float]]:
    """For each program, the hunt's rate and the loop's. All child processes are counted."""
    for helper in "stone_generator.cpp", "stone_map.cpp":
        command(BENCH / "baselines" / helper, work)
    for name, (source, cases) in PROGRAMS.items():
        hunt: list[str | Path] = [boyi, "hack", "stone-game", source, "--json"]
        hunt += ["--python", sys.executable]
        race([Job([*hunt, "--time", "1"])], work, 1)  # Fills the build cache.
        loop = Job(["bash", BENCH / "baselines/stress_loop.sh", str(cases), *command(source, work)])
        rounds = [race([Job(hunt), loop], work, 1) for _ in range(ROUNDS)]
        ours = median(compared(cost) / cost.cpu_seconds for cost, _ in rounds)
        yield name, ours, median(cases / cost.cpu_seconds for _, cost in rounds)


def wythoff_refutations(boyi: Path, work: Path) -> Iterator[tuple[str, int]]:
    """On how many of five seeds three seconds refute a program that solves one case a run."""
    for suffix in "py", "java":
        source = BENCH.parent / f"corpus/programs/wythoff_double.{suffix}"
        hunt: list[str | Path] = [boyi, "hack", "wythoff", source, "--max-tests", "1"]
        hunt += ["--time", "3", "--jobs", "1", "--seed"]
        runs = (subprocess.run([*hunt, seed], cwd=work, capture_output=True) for seed in "12345")
        yield source.name, sum(run.returncode == 1 for run in runs)
