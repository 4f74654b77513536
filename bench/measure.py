"""Timing whole processes on a noisy machine."""

from __future__ import annotations

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

# No further round of a race begins after this long. Long runs vary little, and need no repeating.
RACE_SECONDS = 6


@dataclass
class Job:
    words: Sequence[str | Path]
    stdin: str = ""
    # The exit status that it must end with.
    status: int = 0


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def _run(job: Job, folder: Path) -> Cost:
    with tempfile.TemporaryFile("w+") as stdin, tempfile.TemporaryFile("w+") as stdout:
        stdin.write(job.stdin)
        stdin.seek(0)
        started = time.perf_counter()
        child = subprocess.Popen(
            job.words,
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.DEVNULL,
            cwd=folder,
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != job.status:
            sys.exit(f"{job.words} ended with status {child.returncode}")
        stdout.seek(0)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Cost(seconds, usage.ru_utime + usage.ru_stime, peak / 1e6, stdout.read(1 << 16))


def race(jobs: Sequence[Job], folder: Path, rounds: int) -> list[Cost]:
    """The median cost of each job. They take turns, so that noise falls on all alike."""
    results: list[list[Cost]] = []
    deadline = time.perf_counter() + RACE_SECONDS
    while len(results) < rounds and time.perf_counter() < deadline:
        results.append([_run(job, folder) for job in jobs])
    return [
        Cost(
            statistics.median(cost.seconds for cost in costs),
            statistics.median(cost.cpu_seconds for cost in costs),
            statistics.median(cost.megabytes for cost in costs),
            costs[0].output,
        )
        for costs in zip(*results)
    ]
