"""Hands the parent the tree of some of the file's functions."""

from __future__ import annotations

import json
from typing import Any

from boyi_worker.lowering import Lowering
from boyi_worker.resolving import Source
from boyi_worker.serve import Worker, request

# Each list, set or dict that the tree holds a copy of, and what it was then.
_watched: list[tuple[Any, Any]] = []


@request
def lower(
    worker: Worker, names: list[str], builtins: list[str], models: tuple[str, str] | None
) -> str:
    """`models` is the path and the text of a module whose functions become entries too."""
    rules = worker.rules
    lowering = Lowering(rules.path, rules.source, builtins)
    program = lowering.program(rules.namespace, names)
    if models:
        path, text = models
        lowering.sources[path] = Source(text)
        namespace: dict[str, Any] = {}
        exec(compile(text, path, "exec", dont_inherit=True), namespace)
        named = {f"models.{name}": x for name, x in namespace.items() if hasattr(x, "__code__")}
        program["entries"].update(lowering.program(named, list(named))["entries"])
    text = json.dumps(program, separators=(",", ":"))
    worker.limits.settle()
    return text


def _copy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _copy(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)) and any(
        isinstance(x, (list, tuple, set, dict)) for x in value
    ):
        return type(value)(map(_copy, value))
    return value.copy() if isinstance(value, (list, set)) else value


@request
def watch_constants(worker: Worker) -> None:
    lowering = Lowering(worker.rules.path, worker.rules.source, [])
    lowering.program(worker.rules.namespace, ["moves"])
    _watched[:] = [(value, _copy(value)) for value in lowering.data()]
    worker.limits.settle()


def constants_have_changed() -> bool:
    """Whether some function has changed a list, a set or a dict that `moves` reads."""
    return any(value is not copy and value != copy for value, copy in _watched)
