"""The moves of a position as the user gave them, with the words that name them at the judge."""

from __future__ import annotations

from itertools import islice
from typing import Any, NamedTuple

from boyi import Gain, Move, Sum, _Ending
from boyi_worker.errors import RulesError, brief
from boyi_worker.positions import checked_moves, flat_parts, freeze
from boyi_worker.rules import NOTHING, Fields, Rules


class Listed(NamedTuple):
    # `None` for a plain move.
    words: Any
    # What the move makes of its part: a frozen position, a `Sum` of them, or an ending.
    became: Any


def tokens(words: Any) -> list[str]:
    """The words of a `Move`, as the judge reads them."""
    return " ".join(map(str, words if isinstance(words, tuple) else [words])).split()


def _checked_words(words: Any) -> Any:
    words = tuple(words) if isinstance(words, list) else words
    for word in words if isinstance(words, tuple) else [words]:
        if not isinstance(word, (int, float, str)):
            raise RulesError(
                f"the words of a Move are a number, a string or a tuple of them, not {brief(words)}"
            )
    return words


def listed(move: Any) -> Listed:
    words = None
    while isinstance(move, (Gain, Move)):
        if isinstance(move, Gain):
            move = move.position
        else:
            words, move = _checked_words(move.words) if words is None else words, move.move
    if isinstance(move, _Ending):
        return Listed(words, move)
    return Listed(words, Sum(flat_parts(move)) if isinstance(move, Sum) else freeze(move))


class MoveLister:
    """Calls `moves` for one case."""

    def __init__(self, rules: Rules, fields: Fields) -> None:
        self.rules = rules
        self.calls = [rules.moves.bind({"turn": turn, **fields}) for turn in (0, 1)]

    def moves(
        self, position: Any, turn: int = 0, most: int | None = None
    ) -> list[Listed] | _Ending:
        """The moves of one part in order, up to `most` of them, or its bare ending."""
        self.rules.expanding = position
        function, arguments = self.calls[turn]
        result = function(position, *arguments)
        moves: list[Listed] | _Ending = result
        if not isinstance(result, _Ending):
            # Each is frozen as it comes, since a generator may go on changing what it yielded.
            moves = list(map(listed, islice(checked_moves(result), most)))
        self.rules.expanding = NOTHING
        return moves
