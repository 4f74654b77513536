"""`boyi hack` beside what a contestant would do by hand."""

from __future__ import annotations

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from measure import Cost, Job, race

BENCH = Path(__file__).resolve().parent
EDITS = 5
INTERACTOR_GAMES = 2000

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
        ours, theirs = race([Job(hunt), loop], work, 1)
        yield name, compared(ours) / ours.cpu_seconds, cases / theirs.cpu_seconds


def wythoff_refutations(boyi: Path, work: Path) -> Iterator[tuple[str, int]]:
    """On how many of five seeds three seconds refute a program that solves one case a run."""
    for suffix in "py", "java":
        source = BENCH.parent / f"corpus/programs/wythoff_double.{suffix}"
        hunt: list[str | Path] = [boyi, "hack", "wythoff", source, "--max-tests", "1"]
        hunt += ["--time", "3", "--jobs", "1", "--seed"]
        runs = (subprocess.run([*hunt, seed], cwd=work, capture_output=True) for seed in "12345")
        yield source.name, sum(run.returncode == 1 for run in runs)


def edit_costs(boyi: Path, work: Path) -> tuple[float, float]:
    """The CPU seconds from an edit of a C++ source to its counterexample, and of `g++ -O2`."""
    source, rules = work / "edited.cpp", BENCH.parent / "examples/one_two_k.py"
    hunt = Job([boyi, "hack", rules, source, "--python", sys.executable], status=1)
    build = Job(["g++", "-O2", "-o", work / "edited", source])
    rounds = []
    for _ in range(1 + EDITS):
        edit = f"int edit() {{ return {time.time_ns() % 10**9}; }}\n"
        source.write_text((BENCH / "programs/one_two_k_wrong.cpp").read_text() + edit)
        rounds.append(race([hunt, build], work, 1))
    # The first round fills the cache with the header, as the first hunt on a machine does.
    ours, theirs = (median(cost.cpu_seconds for cost in costs) for costs in zip(*rounds[1:]))
    return ours, theirs


def game_rates(boyi: Path, work: Path) -> tuple[float, float]:
    """Interactive games for each CPU-second, of a hunt and of a hand-written interactor."""
    source, log = work / "last_stone.cpp", work / "games.log"
    text = (BENCH / "programs/last_stone.cpp").read_text()
    source.write_text(f"#define GAME_LOG {json.dumps(str(log))}\n{text}")
    hunt = Job([boyi, "hack", BENCH / "rules/last_stone.py", source, "--python", sys.executable])
    interactor: list[str | Path] = [sys.executable, BENCH / "baselines/interactor.py"]

    def rate(job: Job) -> float:
        log.write_text("")
        seconds = race([job], work, 1)[0].cpu_seconds
        return log.stat().st_size / seconds

    rate(hunt)  # Fills the build cache.
    return rate(hunt), rate(Job([*interactor, str(INTERACTOR_GAMES), *command(source, work)]))
