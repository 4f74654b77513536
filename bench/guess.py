#!/usr/bin/env python3
"""Runs `boyi guess` on folders of rules files, and counts the formulas found, proved and wrong.

    bench/guess.py [OPTIONS] FOLDER_OR_FILE... [-- FLAGS FOR GUESS]

A file's known answer is its last definition, `def guess(`, or else `NAME.guess.txt` beside it.
It is cut off before guessing. A formula is wrong if `boyi verify` refutes it, or if `boyi hack`
finds an input on which its C++ differs from the known answer. The exit code is 1 if one is wrong.
"""

from __future__ import annotations

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

DEFINITION = "\ndef guess("
CHECK_SECONDS = "3"
# The exit code of `verify` and `hack` when they find a counterexample.
REFUTED = 1


def run(boyi: str, *arguments: object) -> subprocess.CompletedProcess[str]:
    command = [boyi, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def rules_and_answer(path: Path) -> tuple[str, str]:
    rules, found, rest = path.read_text().partition(DEFINITION)
    beside = path.with_suffix(".guess.txt")
    return rules, found + rest if found else beside.read_text() if beside.exists() else ""


def is_wrong(boyi: str, folder: Path, rules: str, answer: str, found: Any, cpp: bool) -> bool:
    guessed, known, program = folder / "guessed.py", folder / "known.py", folder / "sol.cpp"
    guessed.write_text(rules + found["python"])
    checks = [["verify", guessed]]
    if cpp and found["cpp"]:
        known.write_text(rules + answer if answer else rules + found["python"])
        program.write_text(found["cpp"])
        checks.append(["hack", known, program, "--time-limit", "20", "--jobs", "1"])
    results = [run(boyi, *check, "--time", CHECK_SECONDS) for check in checks]
    for result in results:
        if result.returncode != 0:
            print(result.stdout + result.stderr, file=sys.stderr)
    return any(result.returncode == REFUTED for result in results)


def main() -> int:
    own, flags = sys.argv[1:], []
    if "--" in own:
        own, flags = own[: own.index("--")], own[own.index("--") + 1 :]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("paths", nargs="+", type=Path, metavar="FOLDER_OR_FILE")
    parser.add_argument("--boyi", default="target/release/boyi")
    parser.add_argument("--no-cpp", action="store_true", help="do not compile and hack the C++")
    parser.add_argument("--no-check", action="store_true", help="only count what is found")
    parser.add_argument("--show", action="store_true", help="print each formula")
    parser.add_argument("--keep", type=Path, help="write each file with its formula to this folder")
    options = parser.parse_args(own)
    files = [f for p in options.paths for f in (sorted(p.glob("*.py")) if p.is_dir() else [p])]
    totals: Counter[str] = Counter()
    for path in files:
        rules, answer = rules_and_answer(path)
        with tempfile.TemporaryDirectory() as name:
            folder, before = Path(name), cpu_seconds()
            (folder / path.name).write_text(rules)
            result = run(options.boyi, "guess", folder / path.name, "--json", *flags)
            seconds = cpu_seconds() - before
            found = json.loads(result.stdout) if result.stdout else {"seen": result.stderr}
            marks = ["missed" if result.stdout else "failed"]
            if result.returncode == 0:
                marks = ["found"] + ["proved"] * bool(found["proved"])
                checked = (options.boyi, folder, rules, answer, found, not options.no_cpp)
                marks += ["wrong"] * (not options.no_check and is_wrong(*checked))
        totals.update(marks)
        print(f"{path.stem:<24} {seconds:5.1f} CPU-s  {' '.join(marks)}", flush=True)
        if options.show:
            print(found.get("python") or found["seen"], flush=True)
        if options.keep and result.returncode == 0:
            options.keep.mkdir(parents=True, exist_ok=True)
            (options.keep / path.name).write_text(rules + found["python"])
    counts = ", ".join(f"{totals[mark]} {mark}" for mark in ("found", "proved", "wrong", "failed"))
    print(f"{len(files)} files: {counts}")
    return int(totals["wrong"] > 0)


if __name__ == "__main__":
    sys.exit(main())
