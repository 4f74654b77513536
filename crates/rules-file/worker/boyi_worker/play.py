"""Answers the questions of `play/referee.rs` during an interactive game against a program.

The parts of each position stay in this process, and Rust refers to them by number.
"""

from __future__ import annotations

import math
from typing import Any

from boyi import Score, Sum, _Ending, parts
from boyi_worker.errors import RulesError, brief
from boyi_worker.moves import Listed, MoveLister, listed, tokens
from boyi_worker.positions import flat_parts, key_of
from boyi_worker.reader import Reader, Refused
from boyi_worker.search import Search, search_request
from boyi_worker.serve import Worker, request

# `_held` lists the parts of positions that have occurred in the present game. `_numbers` maps a
# part's key to its index in `_held` and the length of its `repr`.
_held: list[Any] = []
_numbers: dict[Any, tuple[int, int]] = {}


class Silent(BaseException):
    """The program has ended, or has been stopped."""


def _hold(part: Any) -> tuple[int, int]:
    key = key_of(part)
    if key not in _numbers:
        _numbers[key] = len(_held), len(repr(part))
        _held.append(part)
    return _numbers[key]


@request
def begin_game(worker: Worker, case: list[Any]) -> tuple[list[tuple[int, int]], bool]:
    # The placeholder makes the list non-empty, which tells `about_game` that a game has begun.
    _held[:] = [None]
    _numbers.clear()
    worker.read_case(case)
    start = worker.call(worker.rules.start)
    return list(map(_hold, flat_parts(start))), isinstance(start, Sum)


def _name(ending: _Ending) -> str:
    if isinstance(ending, Score):
        raise RulesError(f'{brief(ending)} gives points, which needs play = "score"')
    return repr(ending)


def _sent(move: Listed, words: str) -> dict[str, Any]:
    leads: Any
    if isinstance(move.became, _Ending):
        leads = {"End": _name(move.became)}
    else:
        leads = {"Parts": (list(map(_hold, parts(move.became))), isinstance(move.became, Sum))}
    return {"words": words, "leads": leads, "again": move.again}


class Turn:
    """One position, with a method for each question about it."""

    def __init__(self, worker: Worker, search: Search, numbers: list[int], turn: int) -> None:
        self.worker, self.search, self.turn = worker, search, turn
        self.parts = [_held[number] for number in numbers]
        worker.running = worker.rules.moves

    def _position(self, is_sum: bool) -> Any:
        return Sum(self.parts) if is_sum else self.parts[0]

    def _worded(self, move: Listed, part: Any) -> dict[str, Any]:
        words = "" if move.words is None else " ".join(tokens(move.words))
        if not words:
            raise RulesError(
                f"in interactive play every move needs words, but that from {brief(part)} to "
                f"{brief(move.became)} has none; write it as Move(words, move)"
            )
        return _sent(move, words)

    def offer(self, most: int) -> Any:
        (part,) = self.parts
        moves = MoveLister(self.worker.rules, self.worker.fields).moves(part, self.turn, most)
        if isinstance(moves, _Ending):
            return {"Over": _name(moves)}
        return {"Moves": [self._worded(move, part) for move in moves]}

    def best_move(self) -> Any:
        """The position's value, and its best move with the index of the part moved in. Among wins
        the quickest is chosen, since a slower one could go round a cycle for ever."""
        position = self._position(len(self.parts) != 1)
        rated = self.search.rated_moves(position, self.turn)
        if not rated:
            # The game is over. Rust asks about a finished game only at the start, so it is the
            # first player's turn, as `search.value` assumes.
            return self.search.value(position), None
        best = min(rated, key=lambda own: (-own.value, own.length or math.inf))
        return best.value, (best.part, self._worded(best.move, self.parts[best.part]))

    def _next_word(self) -> str:
        word: str | None = self.worker.ask({"aside": None})
        if word is None:
            raise Silent
        return word

    def hear(self, is_sum: bool, ignore_case: bool) -> Any:
        terms, reader = self.worker.rules.interactive, Reader(self._next_word, ignore_case)
        assert terms is not None
        try:
            move = self.worker.call(terms.hear, reader, self._position(is_sum), turn=self.turn)
        except Refused as refusal:
            reason = str(refusal)
            return {"Refused": f"{reason[:1].upper()}{reason[1:]}."}
        except Silent:
            return "Silent"
        if (move is None) == bool(reader.taken):
            raise RulesError("`hear` must read a move and return it, or else do neither")
        return "Nothing" if move is None else {"Move": _sent(listed(move), "")}

    def fault(self, is_sum: bool, problem: str) -> None:
        raise RulesError(f"at {brief(self._position(is_sum))}, {problem}")


@search_request
def about_game(
    worker: Worker, search: Search, question: dict[str, Any], parts: list[int], turn: int
) -> Any:
    """Calls the method of `Turn` that `question` names. Returns `None` if this worker was started
    in the middle of the game, and so does not have its positions."""
    ((name, arguments),) = question.items()
    return getattr(Turn(worker, search, parts, turn), name)(**arguments) if _held else None
