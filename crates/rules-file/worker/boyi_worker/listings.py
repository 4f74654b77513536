"""Positions and their moves as plain data, as `crates/evaluator/src/listed.rs` reads them."""

from __future__ import annotations

from typing import Any, NamedTuple

from boyi import Gain, Move, Score, _Ending, parts
from boyi_worker import generators
from boyi_worker.moves import Listed, MoveLister, listed
from boyi_worker.positions import checked_moves, flat_parts
from boyi_worker.resolving import Constants, Unsupported
from boyi_worker.rules import NOTHING
from boyi_worker.serve import Worker, request
from boyi_worker.table import points


class Made(NamedTuple):
    gain: int
    move: Listed


def _made(move: Any, has_words: bool) -> Made:
    gain, inner = 0, move
    while isinstance(inner, (Gain, Move)):
        gain += points(inner.points) if isinstance(inner, Gain) else 0
        inner = inner.position if isinstance(inner, Gain) else inner.move
    return Made(gain, listed(move if has_words else inner))


def moves_of(worker: Worker, part: Any, turn: int, has_words: bool = True) -> list[Made] | _Ending:
    """The moves of one frozen part in order, or its bare ending."""
    rules = worker.rules
    caller, worker.running, rules.expanding = worker.running, rules.moves, part
    function, arguments = MoveLister(rules, worker.fields).calls[turn]
    result = function(part, *arguments)
    if not isinstance(result, _Ending):
        # Each is frozen as it comes, since a generator may go on changing what it yielded.
        result = [_made(move, has_words) for move in checked_moves(result)]
    worker.running, rules.expanding = caller, NOTHING
    return result  # type: ignore[no-any-return]


def parts_as_data(frozen: Any) -> list[Any]:
    """Raises `Unsupported` for a position that the evaluator does not cover."""
    return list(map(Constants().write, frozen))


def _became(became: Any) -> Any:
    if isinstance(became, Score):
        return {"Score": points(became.x)}
    if isinstance(became, _Ending):
        return {"Ending": repr(became)}
    return {"Parts": parts_as_data(parts(became))}


def listing_as_data(moves: list[Made] | _Ending) -> Any:
    if isinstance(moves, _Ending):
        return {"Over": _became(moves)}
    if any(abs(gain) >= 2**63 for gain, _ in moves):
        raise Unsupported("too many points")
    return {"Moves": [[gain, _became(move.became)] for gain, move in moves]}


def _caught(work: Any) -> Any:
    """The evaluator has got a result, so here any error is a difference, and not the user's."""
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
        position = eval(text, {"__builtins__": {"frozenset": frozenset}})
        return listing_as_data(moves_of(worker, position, turn, has_words=False))

    def first_position() -> Any:
        return {"Parts": parts_as_data(flat_parts(worker.call(worker.rules.start)))}

    listings = [_caught(lambda sample=sample: listing(*sample)) for sample in positions]
    reply = listings, _caught(first_position) if start else "Unknown"
    worker.running, worker.rules.expanding = caller, NOTHING
    return reply
