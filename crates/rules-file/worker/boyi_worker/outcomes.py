"""A depth-first search in Python, which stops at the first winning move of each position.

It is for rules that the evaluator cannot run, in a game of wins, losses and draws with no sum
and no cycle. The Rust solvers could stop early too, but only by sending a message for each
position.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Callable

from boyi import DRAW, LOSE, WIN, Again, Gain, Move, Score, Sum, _Ending
from boyi_worker import generators
from boyi_worker.moves import MoveLister, without_moves, worth
from boyi_worker.positions import EXACT, checked_moves, freeze, key_of
from boyi_worker.rules import NOTHING, Fields, Rules

# Marks a position that is still being searched. Meeting one again means a cycle.
OPEN = 2
# The steps charged for one call of `moves`, and for each move that is tried.
POSITION_STEPS, MOVE_STEPS = 100, 20
# After this many steps the worker reports its work to Rust, which may then end the search.
STEPS_PER_REPORT = 500_000


class NeedsGraph(Exception):
    """The game has a sum, a cycle or points, so the Rust solvers must search its whole graph."""


class Outcomes:
    """The values of one game's positions, for the player to move."""

    def __init__(self, rules: Rules, fields: Fields) -> None:
        self.rules, self.calls = rules, MoveLister(rules, fields).calls
        self.has_turns = rules.sided or rules.may_name_a_player
        self.known: list[dict[Any, int]] = [{}, {}] if self.has_turns else [{}] * 2
        # For each turn, the keys of the positions where `moves` returned an ending such as `WIN`.
        self.over: list[set[Any]] = [set(), set()] if self.has_turns else [set()] * 2
        self.unreported_steps = 0

    def worth(self, ending: _Ending, turn: int) -> int:
        if isinstance(ending, Score) or not (self.has_turns or ending in (WIN, LOSE, DRAW)):
            raise NeedsGraph
        return worth(ending, turn)

    def _open(self, position: Any, key: Any, turn: int) -> Iterator[Any] | int:
        """The moves of a position, or its value if `moves` returns an ending such as `WIN`."""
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
            # Run the generator to its end, or stopping at a winning move would miss its `return`.
            moves = [_frozen(move) for move in moves]
        self.unreported_steps += MOVE_STEPS // 2 * len(moves)
        return iter(moves)

    def value(self, start: Any, turn: int, report: Callable[[], None]) -> int:
        """The value of `start` for the player `turn`. `report` sends Rust the steps spent."""
        # The search's stack. An entry is (position, key, turn, untried moves, best value so far).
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
        stuck, best = without_moves(rules.play), -2
        moves: Any = None
        while True:
            if moves is None:
                self.known[turn][key] = OPEN
                line.append((position, key, turn, None, -2))
                moves, best = self._open(position, key, turn), -2
                if isinstance(moves, int):
                    moves, best = iter(()), moves
            next_turn = 1 - turn
            known, unsolved, tried = self.known[next_turn].get, NOTHING, 0
            for move in moves if best < 1 else ():
                tried += 1
                kind = type(move)
                if kind in EXACT or (kind is tuple and is_flat(map(type, move))):
                    reply = known(move)
                elif isinstance(move := _frozen(move), _Ending):
                    reply = -self.worth(move, turn)
                elif not isinstance(move, Again):
                    reply = known(key_of(move))
                elif (reply := self.known[turn].get(key_of(move.position))) is None:
                    move, next_turn = move.position, turn
                elif reply != OPEN:
                    # After `Again` the stored value is the mover's. Negate it, since the code below
                    # takes `reply` to be the opponent's.
                    reply = -reply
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
                position, key, turn, moves = unsolved, key_of(unsolved), next_turn, None
                continue
            value = self.known[turn][key] = stuck if best == -2 else best
            line.pop()
            if not line:
                rules.expanding = NOTHING
                return value
            solved_turn = turn
            position, key, turn, moves, best = line[-1]
            rules.expanding, best = position, max(best, value if turn == solved_turn else -value)


def _frozen(move: Any) -> Any:
    """Reduces a move to an ending such as `WIN`, a hashable position, or `Again(position)`."""
    again = False
    while isinstance(move, (Move, Again)):
        again |= isinstance(move, Again)
        move = move.position if isinstance(move, Again) else move.move
    if isinstance(move, (Sum, Gain)):
        raise NeedsGraph
    if isinstance(move, _Ending):
        return move
    return Again(freeze(move)) if again else freeze(move)
