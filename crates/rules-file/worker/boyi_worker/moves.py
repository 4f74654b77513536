"""The moves of a position as the user gave them, and what each ending is worth."""

from __future__ import annotations

from itertools import islice
from typing import Any, NamedTuple

from boyi import DRAW, FIRST, LOSE, SECOND, WIN, Again, Gain, Move, Score, Sum, _Ending
from boyi_worker.errors import RulesError, brief
from boyi_worker.positions import checked_moves, flat_parts, freeze
from boyi_worker.rules import NOTHING, Fields, Rules

# What each ending is worth to the first player and to the second, when that player is to move.
_WORTHS = {WIN: (1, 1), LOSE: (-1, -1), DRAW: (0, 0), FIRST: (1, -1), SECOND: (-1, 1)}


def worth(ending: _Ending, turn: int) -> int:
    """What an ending is worth to the player to move: 1, 0 or -1, or points."""
    if isinstance(ending, Score):
        return -points(ending.x) if turn else points(ending.x)
    return _WORTHS[ending][turn]


def without_moves(play: str) -> int:
    """The value of a position with no moves, for the player to move."""
    return {"normal": -1, "misere": 1, "score": 0}[play]


def points(value: Any) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if not isinstance(value, int) or abs(value) >= 2**63:
        raise RulesError(f"points must be an integer within 64 bits, not {brief(value)}")
    return value


class Listed(NamedTuple):
    # What a program prints to make the move, from `Move(words, ...)`; `None` if there is no `Move`.
    words: Any
    # What the move leads to: a hashable position, a `Sum` of them, or an ending such as `WIN`.
    became: Any
    gain: int = 0
    # Whether the same player moves again.
    again: bool = False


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


def listed(move: Any, has_words: bool = True) -> Listed:
    """Unwraps every `Move`, `Gain` and `Again` around a move."""
    words, gain, again = None, 0, False
    while isinstance(move, (Gain, Move, Again)):
        if isinstance(move, Gain):
            gain, move = gain + points(move.points), move.position
        elif isinstance(move, Again):
            again, move = True, move.position
        else:
            if has_words and words is None:
                words = _checked_words(move.words)
            move = move.move
    if not isinstance(move, _Ending):
        move = Sum(flat_parts(move)) if isinstance(move, Sum) else freeze(move)
    return Listed(words, move, gain, again)


class MoveLister:
    """Calls `moves` for one case."""

    def __init__(self, rules: Rules, fields: Fields) -> None:
        self.rules = rules
        self.calls = [rules.moves.bind({"turn": turn, **fields}) for turn in (0, 1)]

    def moves(
        self, position: Any, turn: int = 0, most: int | None = None, has_words: bool = True
    ) -> list[Listed] | _Ending:
        """The first `most` moves of one part, or the ending such as `WIN` that `moves` returned."""
        self.rules.expanding = position
        function, arguments = self.calls[turn]
        result = function(position, *arguments)
        moves: list[Listed] | _Ending = result
        if not isinstance(result, _Ending):
            # `listed` copies each move at once, since a generator may change a list it has yielded.
            moves = [listed(move, has_words) for move in islice(checked_moves(result), most)]
        self.rules.expanding = NOTHING
        return moves
