"""Sends Rust the tree of some of the rules file's functions."""

from __future__ import annotations

import json
from typing import Any

from boyi_worker import loading
from boyi_worker.lowering import Lowering
from boyi_worker.resolving import Constants
from boyi_worker.serve import Worker, request


@request
def lower(
    worker: Worker,
    names: list[str],
    builtins: list[str],
    models: tuple[str, str] | None = None,
    case: list[Any] | None = None,
) -> str:
    """The tree of the functions `names`, as JSON.

    `models` is the path and text of the evaluator's Python versions of library functions, which are
    added to the tree. With a `case`, the globals that `start` sets for it count as constants.
    """
    state = worker.rules.state
    variables, unsettled = state.variables, state.unsettled
    if case is not None:
        worker.read_case(case)
        variables, unsettled = state.by_moves.names, {}
    lowering = Lowering(builtins, variables, Constants(unsettled, state.by_moves.named_objects))
    program = lowering.program(worker.rules.namespace, names)
    if models:
        path, text = models
        loading.texts[path], lowering.variables = text, set()
        namespace: dict[str, Any] = {}
        exec(compile(text, path, "exec", dont_inherit=True), namespace)
        named = {f"models.{name}": x for name, x in namespace.items() if hasattr(x, "__code__")}
        program["entries"].update(lowering.program(named, list(named))["entries"])
    text = json.dumps(program, separators=(",", ":"))
    if case is None:
        worker.limits.settle()
    return text
