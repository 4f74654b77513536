"""Numbers the positions of one game, and lists their moves in batches of integers.

A batch is a series of records: `2 * position + turn`, then the moves and END, or OVER and an
ending. A move is a position's number, SUM with a count and the parts, GAIN with points and a move,
AGAIN with a move, or an ending.
"""

from __future__ import annotations

from collections import deque
from typing import Any

from boyi import DRAW, FIRST, LOSE, SECOND, WIN, Again, Gain, Move, Score, Sum, _Ending
from boyi_worker.errors import RulesError, brief
from boyi_worker.moves import points
from boyi_worker.positions import EXACT, checked_moves, freeze, key_of
from boyi_worker.rules import NOTHING, Fields, Rules

END, OVER, SUM, GAIN, AGAIN, SCORE = -1, -2, -3, -4, -5, -6
ENDINGS = {WIN: -7, LOSE: -8, DRAW: -9, FIRST: -10, SECOND: -11}
# A lane is who may be to move at a position: player 0, player 1, or either, as within a sum.
EITHER = 2


class Expander:
    def __init__(self, rules: Rules, fields: Fields) -> None:
        self.rules = rules
        self.sided, self.is_score = rules.sided, rules.play == "score"
        self.calls = [rules.moves.bind({"turn": turn, **fields}) for turn in (0, 1)]
        self.positions: list[Any] = []
        self.numbers: dict[Any, int] = {}
        # The positions queued so far in each lane. With the same moves for both there is one lane.
        self.lanes = [{}, {}, {}] if self.sided else [self.numbers] * 3
        self.waiting: deque[tuple[int, int, int]] = deque()
        self.sizes_when_complete = [0, 0, 0, 0]

    def _number(self, position: Any, lane: int) -> int:
        known, key = self.lanes[lane], key_of(position)
        try:
            number = known.get(key)
        except TypeError:
            # The key is unhashable. Go on, so that `freeze` below raises a helpful error.
            number = None
        if number is None:
            position = key if key is position else freeze(position)
            number = known[key] = self.numbers.setdefault(key, len(self.positions))
            if number == len(self.positions):
                self.positions.append(position)
            if not self.sided:
                self.waiting.append((number, 0, 0))
            elif lane == EITHER:
                self.waiting += (number, 0, EITHER), (number, 1, EITHER)
            else:
                self.waiting.append((number, lane, 1 - lane))
        return number

    def parts(self, position: Any, lane: int = 0) -> list[int]:
        """The number of each part. New ones are queued to be expanded."""
        if not isinstance(position, Sum):
            return [self._number(position, lane)]
        numbers = []
        known = self.lanes[EITHER]
        for part in position.parts:
            number = known.get(part) if type(part) is int else None
            numbers += self.parts(part, EITHER) if number is None else [number]
        return numbers

    def _ending(self, ending: _Ending) -> list[int]:
        if isinstance(ending, Score):
            self._need_score(ending)
            return [SCORE, points(ending.x)]
        if self.is_score:
            raise RulesError(f"{ending} has no value in a score game; end it with Score(x)")
        return [ENDINGS[ending]]

    def _need_score(self, move: Any) -> None:
        if not self.is_score:
            raise RulesError(f'{brief(move)} gives points, which needs play = "score"')

    def _encode(self, move: Any, lane: int, is_again: bool = False) -> list[int]:
        """The integers for a move. `lane` is the mover's opponent, 0 or 1, or `EITHER` in a sum."""
        if isinstance(move, Sum):
            parts = self.parts(move, lane)
            return [SUM, len(parts), *parts]
        if isinstance(move, Move):
            return self._encode(move.move, lane, is_again)
        if isinstance(move, Gain):
            self._need_score(move)
            return [GAIN, points(move.points), *self._encode(move.position, lane, is_again)]
        if isinstance(move, Again):
            return [AGAIN, *self._encode(move.position, lane, True)]
        if isinstance(move, _Ending):
            return self._ending(move)
        return [self._number(move, 1 - lane if is_again and lane != EITHER else lane)]

    def expand(self, batch_size: int) -> list[int]:
        """Lists the moves of queued positions, until the batch has about `batch_size` integers."""
        batch: list[int] = []
        append, waiting, positions = batch.append, self.waiting, self.positions
        rules, is_flat = self.rules, EXACT.issuperset
        while waiting and len(batch) < batch_size:
            number, turn, lane = waiting.popleft()
            rules.expanding = position = positions[number]
            function, arguments = self.calls[turn]
            result = function(position, *arguments)
            append(2 * number + turn)
            if type(result) is not list:
                if isinstance(result, _Ending):
                    batch += OVER, *self._ending(result)
                    continue
                result = checked_moves(result)
            known = self.lanes[lane].get
            for move in result:
                kind = type(move)
                if kind is list:
                    kind, move = tuple, tuple(move)
                is_own_key = kind in EXACT or (kind is tuple and is_flat(map(type, move)))
                target = known(move) if is_own_key else None
                if target is None:
                    batch += self._encode(move, lane)
                else:
                    append(target)
            append(END)
        rules.expanding = NOTHING
        if not waiting:
            self.sizes_when_complete = [len(known) for known in (self.numbers, *self.lanes)]
        return batch

    def roll_back(self) -> None:
        """Forgets every position met since the queue was last empty."""
        self.waiting.clear()
        del self.positions[self.sizes_when_complete[0] :]
        for known, size in zip((self.numbers, *self.lanes), self.sizes_when_complete):
            while len(known) > size:
                known.popitem()
