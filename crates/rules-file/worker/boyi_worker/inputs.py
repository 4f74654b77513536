"""Runs the file's `valid` and `generate`."""

from __future__ import annotations

import random
from typing import Any

from boyi_worker.errors import RulesError, brief
from boyi_worker.serve import Worker, request


@request
def valid(worker: Worker, case: list[Any]) -> bool:
    worker.read_case(case, runs_start=False)
    return bool(worker.call(worker.rules.valid))


@request
def generate(worker: Worker, seed: int, size: int) -> list[Any]:
    worker.fields = {"size": size}
    fields = worker.call(worker.rules.generate, random.Random(seed), size)
    names = list(worker.rules.kinds)
    if not isinstance(fields, dict) or set(fields) != set(names):
        raise RulesError(f"`generate` must return a dict of {names}, not {brief(fields)}")
    try:
        return worker.rules.case(fields)
    except (RulesError, TypeError, ValueError) as error:
        raise RulesError(f"`generate` returned {brief(fields)}: {error}") from None
