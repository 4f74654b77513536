"""What `start` and `moves` really return, for the prover to hold its translation against.

Positions travel as `Position` of `crates/prove/src/task.rs`.
"""

from __future__ import annotations

from typing import Any

from boyi import DRAW, FIRST, LOSE, SECOND, WIN, Gain, Move, Score, Sum, _Ending
from boyi_worker.errors import RulesError, brief
from boyi_worker.positions import checked_moves, flat_parts
from boyi_worker.rules import render
from boyi_worker.serve import Worker, request

TAGS = {int: "Int", bool: "Bool", str: "Text"}


def _written(position: Any) -> Any:
    if position is None:
        return "None"
    if type(position) is tuple:
        return {"Tuple": list(map(_written, position))}
    if type(position) not in TAGS:
        raise RulesError(f"the position {brief(position)}")
    return {TAGS[type(position)]: position}


def _read(written: Any) -> Any:
    if written == "None":
        return None
    ((tag, value),) = written.items()
    return tuple(map(_read, value)) if tag == "Tuple" else value


def _worth(ending: _Ending, turn: int) -> int:
    """What `ending` is worth to the player whose turn it is."""
    sign = -1 if turn else 1
    if isinstance(ending, Score):
        return sign * ending.x
    return {WIN: 1, LOSE: -1, DRAW: 0, FIRST: sign, SECOND: -sign}[ending]


def _step(move: Any, others: list[Any], turn: int) -> dict[str, Any]:
    gain = 0
    while isinstance(move, (Gain, Move)):
        gain += move.points if isinstance(move, Gain) else 0
        move = move.position if isinstance(move, Gain) else move.move
    if isinstance(move, _Ending):
        return {"gain": gain, "end": _worth(move, turn), "parts": []}
    parts = flat_parts(Sum([*others, move]))
    return {"gain": gain, "end": None, "parts": list(map(_written, parts))}


@request
def output_for(worker: Worker, case: list[Any], value: int) -> str:
    worker.read_case(case)
    output = worker.rules.output
    asked = {"value": value} if worker.rules.asks(output, "value") else {}
    return render(worker.call(output, **asked))


@request
def start_parts(worker: Worker, case: list[Any]) -> list[Any]:
    worker.read_case(case)
    return list(map(_written, flat_parts(worker.call(worker.rules.start))))


@request
def choices(worker: Worker, case: list[Any], parts: list[Any], turn: int) -> dict[str, Any]:
    worker.read_case(case)
    position = list(map(_read, parts))
    endings, steps = [], []
    for index, part in enumerate(position):
        result = worker.call(worker.rules.moves, part, turn=turn)
        if isinstance(result, _Ending):
            endings.append(_worth(result, turn))
        else:
            others = position[:index] + position[index + 1 :]
            steps += [_step(move, others, turn) for move in checked_moves(result)]
    return {"Over": max(endings)} if endings else {"Moves": steps}
