"""A case as data for `guess` and `table`: its start, the moves of a part, and its `features`."""

from __future__ import annotations

from typing import Any

from boyi import Sum, _Ending, parts
from boyi_worker.declarations import integer
from boyi_worker.errors import RulesError, brief, describe
from boyi_worker.moves import MoveLister
from boyi_worker.positions import flat_parts
from boyi_worker.resolving import Constants, Unsupported, literal
from boyi_worker.rules import Function
from boyi_worker.serve import Worker, request

# The keys of the dict that the file's `features` returned for the first case. Every later case must
# give the same keys.
_feature_names: list[list[str]] = []


@request
def start_position(worker: Worker, case: list[Any]) -> tuple[bool, list[Any]] | None:
    """Whether the start is a `Sum`, and its parts."""
    worker.read_case(case)
    start = worker.call(worker.rules.start)
    try:
        return isinstance(start, Sum), list(map(Constants().write, flat_parts(start)))
    except Unsupported:
        return None


@request
def part_moves(worker: Worker, case: list[Any], part: str, limit: int) -> list[Any] | None:
    """The parts that each move of `part` leaves. `None` if there are more than `limit` moves, or
    one ends the game or gives an extra turn."""
    fields = worker.read_case(case)
    worker.running = worker.rules.moves
    moves = MoveLister(worker.rules, fields).moves(literal(part), 0, limit + 1)
    if isinstance(moves, _Ending) or len(moves) > limit:
        return None
    if any(isinstance(move.became, _Ending) or move.again for move in moves):
        return None
    try:
        return [list(map(Constants().write, parts(move.became))) for move in moves]
    except Unsupported:
        return None


def _features(worker: Worker) -> dict[str, str]:
    rules = worker.rules
    if rules.features is None:
        rules.features = Function("features", rules.namespace["features"], [], list(rules.kinds))
    named = worker.call(rules.features)
    if not isinstance(named, dict) or not all(isinstance(name, str) for name in named):
        example = '{"total": sum(a)}'
        raise RulesError(f"`features` must return a dict such as {example}, not {brief(named)}")
    try:
        return {name: str(integer(value)) for name, value in named.items()}
    except RulesError as error:
        raise RulesError(f"in the dict of `features`, {error}") from None


@request
def features(worker: Worker, case: list[Any]) -> Any:
    """The names and values that the file's `features` gives for `case`. If its very first call
    fails, the reply says why and is not fatal: the function may be an unrelated helper."""
    worker.read_case(case, worker.rules.needs_globals_of_start("features"))
    try:
        named = _features(worker)
    except Exception as error:
        if _feature_names:
            raise
        return {"Err": describe(error, None)[0]}
    if not _feature_names:
        _feature_names.append(list(named))
    names = _feature_names[0]
    if set(names) != set(named):
        raise RulesError(f"`features` gives {brief(list(named))} here, but {brief(names)} before")
    return {"Ok": [(name, named[name]) for name in names]}
