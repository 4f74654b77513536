"""Search, as the rest of the worker sees it.

A question goes to the first of three that can answer it: the parent's evaluator, the search of
`outcomes.py`, and the parent's graph solver, for which `table.py` lists every move.
"""

from __future__ import annotations

import functools
from itertools import compress
from typing import Any, Callable, NamedTuple

from boyi import Sum, _Ending
from boyi_worker import listings, program
from boyi_worker.listings import Made
from boyi_worker.moves import Listed
from boyi_worker.outcomes import NeedsGraph, Outcomes
from boyi_worker.positions import flat_parts, key_of
from boyi_worker.resolving import Unsupported
from boyi_worker.rules import NOTHING, Fields, Rules
from boyi_worker.serve import Abandoned, Worker, request
from boyi_worker.table import Table

# About this many integers go to the parent at a time.
BATCH = 30_000
# What it costs to list a move with its words, in the parent's steps of about 15 ns.
LISTING_STEPS = 300


class Rated(NamedTuple):
    """A move of a whole position, and what it is worth to the mover."""

    part: int
    move: Listed
    value: int
    # The length of best play, this move included, where it is known: always in a game with cycles.
    length: int | None
    ends_game: bool
    gain: int


class Known:
    """What has been found for one value of the fields that `moves` asks for."""

    def __init__(self, rules: Rules, fields: Fields) -> None:
        self.table = Table(rules, fields)
        self.outcomes = None if rules.play == "score" else Outcomes(rules, fields)
        self.values: dict[Any, int] = {}


class Search:
    """The search of the current case."""

    games: dict[int, Known] = {}
    current: Search

    def __init__(self, worker: Worker, table: int, case: list[Any], is_native: bool) -> None:
        fields = worker.read_case(case)
        if table not in self.games:
            self.games[table] = Known(worker.rules, fields)
        self.worker, self.known, self.table = worker, self.games[table], self.games[table].table
        self.is_native, self.has_checked_constants = is_native, False
        self.unreported_steps = 0
        Search.current = self

    def value(self, position: Any) -> int:
        """What `position` is worth, with the first player to move."""
        parts = tuple(flat_parts(position))
        key = key_of(parts)
        if key not in self.known.values:
            value = self._evaluated(lambda: {"evaluate": listings.parts_as_data(parts)})
            if value is None:
                value = self._by_outcomes(
                    parts, lambda known: known.value(parts[0], 0, self.report)
                )
            if value is None:
                value = self.worker.ask({"value": self.root(position, 0)})
            self.known.values[key] = value
        return self.known.values[key]

    def rated_moves(self, position: Any, turn: int = 0) -> list[Rated]:
        """Every move of `position`, part by part in the order of `moves`; none if it is over."""
        which, lists = self.rated_by_part(position, turn) or ([], [])
        return [Rated(part, *row[1:]) for part, number in enumerate(which) for row in lists[number]]

    def rated_by_part(self, position: Any, turn: int) -> tuple[list[int], list[list[Rated]]] | None:
        """For each part an index into the lists of moves, which equal parts share.

        `None` if the game is over.
        """
        parts = tuple(flat_parts(position))
        numbers: dict[Any, int] = {}
        which = [numbers.setdefault(key_of(part), len(numbers)) for part in parts]
        firsts: dict[int, int] = {}
        for part, number in enumerate(which):
            firsts.setdefault(number, part)
        distinct = [parts[part] for part in firsts.values()]
        listed = [listings.moves_of(self.worker, part, turn) for part in distinct]
        lists = [moves for moves in listed if not isinstance(moves, _Ending)]
        if len(lists) < len(listed):
            return None
        self.unreported_steps += LISTING_STEPS * sum(map(len, lists))

        def question() -> Any:
            data = listings.parts_as_data(distinct), list(map(listings.listing_as_data, lists))
            return {"evaluate_moves": (*data, which, turn)}

        worths = self._evaluated(question)
        if worths is None:
            worths = self._by_outcomes(
                parts, lambda known: [self._worth(known, made, turn) for made in lists[0]]
            )
        if worths is None:
            # The graph solver rates the moves of equal parts too.
            is_first = (firsts[n] == part for part, n in enumerate(which) for _ in lists[n])
            worths = compress(self.worker.ask({"rate": self.root(position, turn)}), is_first)
        each_worth = iter(worths)
        return which, [
            [
                Rated(part, move, value, length, ends_game, gain)
                for (gain, move), (value, length, ends_game) in zip(moves, each_worth)
            ]
            for part, moves in zip(firsts.values(), lists)
        ]

    def _evaluated(self, question: Callable[[], Any]) -> Any:
        """The evaluator's answer, or `None` if it has none."""
        if self.is_native and not self.has_checked_constants:
            self.has_checked_constants = True
            if program.constants_have_changed():
                self.is_native = self.worker.ask("constants_changed") is not None
        try:
            answer = self.worker.ask(question()) if self.is_native else None
        except Unsupported as problem:
            answer = self.worker.ask({"uncovered": f"a position with {problem}"})
        self.is_native = answer is not None
        return answer

    def _by_outcomes(self, parts: tuple[Any, ...], work: Callable[[Outcomes], Any]) -> Any:
        outcomes, worker = self.known.outcomes, self.worker
        if outcomes is None or len(parts) != 1:
            return None
        caller, worker.running = worker.running, worker.rules.moves
        try:
            result = work(outcomes)
        except NeedsGraph:
            self.unreported_steps += outcomes.unreported_steps
            result = self.known.outcomes = None
        worker.running, worker.rules.expanding = caller, NOTHING
        return result

    def _worth(self, outcomes: Outcomes, made: Made, turn: int) -> tuple[int, int | None, bool]:
        became = made.move.became
        if isinstance(became, Sum) or made.gain:
            raise NeedsGraph
        if isinstance(became, _Ending):
            return outcomes.worth(became, turn), 1, True
        value = -outcomes.value(became, 1 - turn, self.report)
        is_over = key_of(became) in outcomes.over[1 - turn]
        return value, 1 if is_over else None, is_over

    def spent(self) -> dict[str, int]:
        """The work that the parent has not heard of, and the worker's memory."""
        steps, self.unreported_steps = self.unreported_steps, 0
        if outcomes := self.known.outcomes:
            steps, outcomes.unreported_steps = steps + outcomes.unreported_steps, 0
        return {"steps": steps, "bytes": self.worker.limits.memory_used()}

    def report(self) -> None:
        self.worker.ask({"spent": self.spent()})

    def root(self, position: Any, turn: int) -> dict[str, Any]:
        parts = self.table.parts(position, turn)
        return {"parts": parts, "turn": turn, "expansion": self.expand()}

    def expand(self) -> dict[str, Any]:
        worker = self.worker
        caller, worker.running = worker.running, worker.rules.moves
        worker.batch = self.table.expand(BATCH)
        worker.running = caller
        return {"more": bool(self.table.waiting), "bytes": worker.limits.memory_used()}


def search_request(handler: Callable[..., Any]) -> None:
    """Like `request`, for `Searcher::converse`. `handler` takes the worker and a `Search`."""

    @request
    @functools.wraps(handler)
    def selecting(worker: Worker, table: int, case: Any, is_native: bool, arguments: Any) -> Any:
        search = Search(worker, table, case, is_native)
        try:
            return {"done": (handler(worker, search, **(arguments or {})), search.spent())}
        except Abandoned:
            worker.rules.expanding = NOTHING
            return "abandoned"


@search_request
def value_of_start(worker: Worker, search: Search) -> int:
    return search.value(worker.call(worker.rules.start))


@request
def select(worker: Worker, table: int, case: list[Any], is_native: bool) -> dict[str, Any]:
    """Makes a case the current one, and begins to expand its start."""
    return Search(worker, table, case, is_native).root(worker.call(worker.rules.start), 0)


@request
def expand(_: Worker) -> dict[str, Any]:
    return Search.current.expand()


@request
def roll_back(_: Worker) -> None:
    Search.current.table.roll_back()
