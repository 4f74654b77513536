"""Positions and their moves as plain data, as `crates/evaluator/src/listed.rs` reads them."""

from __future__ import annotations

from typing import Any

from boyi import Score, _Ending, parts
from boyi_worker import generators
from boyi_worker.moves import Listed, MoveLister, points
from boyi_worker.positions import flat_parts
from boyi_worker.resolving import Constants, Unsupported, literal
from boyi_worker.rules import NOTHING
from boyi_worker.serve import Worker, request


def moves_of(
    worker: Worker, part: Any, turn: int, has_words: bool = True
) -> list[Listed] | _Ending:
    """The moves of `part`, or the ending such as `WIN` that `moves` returned in place of a list."""
    caller, worker.running = worker.running, worker.rules.moves
    moves = MoveLister(worker.rules, worker.fields).moves(part, turn, has_words=has_words)
    worker.running = caller
    return moves


def parts_as_data(frozen: Any) -> list[Any]:
    """Converts parts for the evaluator. Raises `Unsupported` if it cannot represent one of them."""
    return list(map(Constants().write, frozen))


def _became(became: Any) -> Any:
    if isinstance(became, Score):
        return {"Score": points(became.x)}
    if isinstance(became, _Ending):
        return {"Ending": repr(became)}
    return {"Parts": parts_as_data(parts(became))}


def moves_as_data(moves: list[Listed]) -> list[Any]:
    if any(abs(move.gain) >= 2**63 for move in moves):
        raise Unsupported("too many points")
    return [(_became(move.became), move.gain, move.again) for move in moves]


def _caught(work: Any) -> Any:
    """Runs `work` for the audit. The evaluator succeeded here, so an error is a difference."""
    try:
        result = {"Gave": work()}
        generators.refuse_unused()
        return result
    except (MemoryError, RecursionError):
        return "Unknown"
    except Exception as error:
        return {"Raised": f"{type(error).__name__}: {error}"[:200]}


@request
def relist(worker: Worker, case: list[Any], positions: list[tuple[str, int]], start: bool) -> Any:
    """The moves of each position, which is written as Python; and the start, if that is wanted."""
    worker.read_case(case)
    caller = worker.running

    def listing(text: str, turn: int) -> Any:
        moves = moves_of(worker, literal(text), turn, has_words=False)
        if isinstance(moves, _Ending):
            return {"Over": _became(moves)}
        return {"Moves": moves_as_data(moves)}

    def first_position() -> Any:
        return {"Parts": parts_as_data(flat_parts(worker.call(worker.rules.start)))}

    listings = [_caught(lambda sample=sample: listing(*sample)) for sample in positions]
    reply = listings, _caught(first_position) if start else "Unknown"
    worker.running, worker.rules.expanding = caller, NOTHING
    return reply
