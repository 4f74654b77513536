"""Search in Python that leaves a position at its first winning move.

It serves a game of wins, losses and draws, with no sum and no cycle.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Callable

from boyi import DRAW, FIRST, LOSE, SECOND, WIN, Gain, Move, Sum, _Ending
from boyi_worker import generators
from boyi_worker.moves import MoveLister
from boyi_worker.positions import EXACT, checked_moves, freeze, key_of
from boyi_worker.rules import NOTHING, Fields, Rules

# In place of the value of a position on the present line of play.
OPEN = 2
# What a call of `moves` and each move cost, in the parent's steps of about 15 ns.
POSITION_STEPS, MOVE_STEPS = 100, 20
# The parent hears of the work after this many steps, and may end the search.
STEPS_PER_REPORT = 500_000


class NeedsGraph(Exception):
    pass


class Outcomes:
    """The values of one game's positions, for the player to move."""

    def __init__(self, rules: Rules, fields: Fields) -> None:
        self.rules, self.calls = rules, MoveLister(rules, fields).calls
        self.has_turns = rules.sided or rules.may_name_a_player
        self.known: list[dict[Any, int]] = [{}, {}] if self.has_turns else [{}] * 2
        # The keys of the positions with a bare ending.
        self.over: list[set[Any]] = [set(), set()] if self.has_turns else [set()] * 2
        self.unreported_steps = 0

    def worth(self, ending: _Ending, turn: int) -> int:
        worths = {WIN: 1, LOSE: -1, DRAW: 0}
        if self.has_turns:
            worths.update({FIRST: 1 - 2 * turn, SECOND: 2 * turn - 1})
        if ending not in worths:
            raise NeedsGraph
        return worths[ending]

    def _open(self, position: Any, key: Any, turn: int) -> Iterator[Any] | int:
        """The moves of a position, or what its bare ending is worth."""
        self.rules.expanding = position
        function, arguments = self.calls[turn]
        moves = function(position, *arguments)
        self.unreported_steps += POSITION_STEPS
        if type(moves) is not list:
            if isinstance(moves, _Ending):
                self.over[turn].add(key)
                return self.worth(moves, turn)
            moves = checked_moves(moves)
            if not generators.any_returns():
                return iter(moves)
            # What a generator returns shows only at its end.
            moves = [_frozen(move) for move in moves]
        self.unreported_steps += MOVE_STEPS // 2 * len(moves)
        return iter(moves)

    def value(self, start: Any, turn: int, report: Callable[[], None]) -> int:
        """What the frozen position `start` is worth. `report` takes the unreported steps."""
        # Each holds a position, its key, its turn, its other moves and the best value so far.
        line: list[tuple[Any, Any, int, Any, int]] = []
        try:
            return self._search(start, turn, line, report)
        except BaseException:
            for _, key, turn, _, _ in line:
                del self.known[turn][key]
            raise

    def _search(self, position: Any, turn: int, line: list[Any], report: Callable[[], None]) -> int:
        rules, is_flat, key = self.rules, EXACT.issuperset, key_of(position)
        if key in self.known[turn]:
            return self.known[turn][key]
        without_moves, best = 1 if rules.play == "misere" else -1, -2
        moves: Any = None
        while True:
            if moves is None:
                self.known[turn][key] = OPEN
                line.append((position, key, turn, None, -2))
                moves, best = self._open(position, key, turn), -2
                if isinstance(moves, int):
                    moves, best = iter(()), moves
            known, unsolved, tried = self.known[1 - turn].get, NOTHING, 0
            for move in moves if best < 1 else ():
                tried += 1
                kind = type(move)
                if kind in EXACT or (kind is tuple and is_flat(map(type, move))):
                    next_key = move
                else:
                    move = _frozen(move)
                    next_key = None if isinstance(move, _Ending) else key_of(move)
                    if isinstance(move, _Ending):
                        best = max(best, self.worth(move, turn))
                        if best == 1:
                            break
                        continue
                reply = known(next_key)
                if reply is None:
                    unsolved = move
                    break
                if reply == OPEN:
                    raise NeedsGraph
                if -reply > best:
                    best = -reply
                    if best == 1:
                        break
                if tried == 10_000:
                    self.unreported_steps, tried = self.unreported_steps + MOVE_STEPS * tried, 0
                    report()
            self.unreported_steps += MOVE_STEPS * tried
            if self.unreported_steps > STEPS_PER_REPORT:
                report()
            if unsolved is not NOTHING:
                line[-1] = position, key, turn, moves, best
                position, key, turn, moves = unsolved, next_key, 1 - turn, None
                continue
            value = self.known[turn][key] = without_moves if best == -2 else best
            line.pop()
            if not line:
                rules.expanding = NOTHING
                return value
            position, key, turn, moves, best = line[-1]
            rules.expanding, best = position, max(best, -value)


def _frozen(move: Any) -> Any:
    """The frozen position or the ending that a move leads to."""
    while isinstance(move, Move):
        move = move.move
    if isinstance(move, (Sum, Gain)):
        raise NeedsGraph
    return move if isinstance(move, _Ending) else freeze(move)
