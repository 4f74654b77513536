"""The positions and moves of a line of play, for `narrator.rs`, which knows positions by number."""

from __future__ import annotations

from typing import Any

from boyi import _Ending, parts
from boyi_worker.errors import brief
from boyi_worker.moves import tokens
from boyi_worker.positions import flat_parts, key_of
from boyi_worker.search import Rated, Search, search_request
from boyi_worker.serve import Worker, request

_positions: list[Any] = []
_numbers: dict[Any, int] = {}


def _number(position: Any) -> int:
    number = _numbers.setdefault(key_of(position), len(_positions))
    if number == len(_positions):
        _positions.append(position)
    return number


@search_request
def start_of_line(worker: Worker, search: Search) -> tuple[list[int], int]:
    """The parts of the start, and its value."""
    _positions.clear()
    _numbers.clear()
    start = worker.call(worker.rules.start)
    return list(map(_number, flat_parts(start))), search.value(start)


def _choice(rated: Rated) -> dict[str, Any]:
    words, became, gain, again = rated.move
    is_ending = isinstance(became, _Ending)
    return {
        "words": None if words is None else " ".join(tokens(words)),
        "became": repr(became) if is_ending else list(map(_number, parts(became))),
        "value": rated.value,
        "length": rated.length,
        "ends_game": rated.ends_game,
        "gain": gain,
        "again": again,
    }


@search_request
def options(
    _: Worker, search: Search, nodes: list[int], turn: int, only_best: bool, is_start: bool
) -> Any:
    """The moves of a position, as `Search.ratings` gives them."""
    frozen = tuple(map(_positions.__getitem__, nodes))
    ratings = search.ratings(frozen, nodes, turn, only_best, is_start)
    if ratings is None:
        return None
    kinds, lists, is_complete = ratings
    return kinds, [list(map(_choice, moves)) for moves in lists], is_complete


@request
def show(_: Worker, nodes: list[int]) -> list[str]:
    return [brief(_positions[node]) for node in nodes]
