"""Runs the file's `output` for a given value, so that the prover can check its model of it."""

from __future__ import annotations

from typing import Any

from boyi_worker.rules import render
from boyi_worker.serve import Worker, request


@request
def output_for(worker: Worker, case: list[Any], value: int) -> str:
    worker.read_case(case)
    output = worker.rules.output
    asked = {"value": value} if worker.rules.asks(output, "value") else {}
    return render(worker.call(output, **asked))
