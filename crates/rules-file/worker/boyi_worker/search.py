"""Search, as the rest of the worker sees it.

A question goes to the first of these that can answer it: the evaluator in the Rust parent; the
search in `outcomes.py`; the parent's solvers, on a graph of all moves that `table.py` lists.
"""

from __future__ import annotations

import functools
from typing import Any, Callable, NamedTuple

from boyi import Sum, _Ending
from boyi_worker import listings
from boyi_worker.moves import Listed, listed
from boyi_worker.outcomes import NeedsGraph, Outcomes
from boyi_worker.positions import flat_parts, key_of
from boyi_worker.resolving import Unsupported, literal
from boyi_worker.rules import NOTHING, Fields, Rules
from boyi_worker.serve import Abandoned, Worker, request
from boyi_worker.table import Expander

# The graph of moves is sent to Rust in batches of about this many integers.
BATCH = 30_000
# The steps charged for listing one move together with the words that a program prints for it.
LISTING_STEPS = 300


class Rated(NamedTuple):
    """A move of a whole position, and what it is worth to the mover."""

    part: int
    move: Listed
    value: int
    # The length of best play, this move included, where it is known: always in a game with cycles.
    length: int | None
    ends_game: bool


class Ratings(NamedTuple):
    """The moves of a whole position. Equal parts share one list of them."""

    # For each part, an index into `lists`.
    kinds: list[int]
    lists: list[list[Rated]]
    # Whether every move is rated. An explanation leaves out those that would cost too much.
    is_complete: bool


class Known:
    """The search results shared by all cases that agree on the fields which `moves` depends on."""

    def __init__(self, rules: Rules, fields: Fields) -> None:
        self.table = Expander(rules, fields)
        self.outcomes = None if rules.play == "score" else Outcomes(rules, fields)
        self.values: dict[Any, int] = {}


class Search:
    """The search of the current case."""

    games: dict[int, Known] = {}
    current: Search

    def __init__(self, worker: Worker, table: int, case: list[Any] | None, is_native: bool) -> None:
        fields = worker.fields if case is None else worker.read_case(case)
        if table not in self.games:
            self.games[table] = Known(worker.rules, fields)
        self.worker, self.known, self.table = worker, self.games[table], self.games[table].table
        self.is_native = is_native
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

    def rated_moves(self, position: Any, turn: int = 0, least: int | None = None) -> list[Rated]:
        """The moves of `position` that are worth `least` or more, part by part in their order."""
        parts = tuple(flat_parts(position))
        ratings = self.ratings(parts, list(map(key_of, parts)), turn)
        kinds, lists, _ = ratings or ([], [], True)
        if least is not None:
            lists = [[rated for rated in moves if rated.value >= least] for moves in lists]
        return [Rated(part, *row[1:]) for part, kind in enumerate(kinds) for row in lists[kind]]

    def ratings(
        self,
        parts: tuple[Any, ...],
        keys: list[Any],
        turn: int,
        only_best: bool = False,
        is_start: bool = False,
    ) -> Ratings | None:
        """Rates every move in the sum of `parts`, or returns `None` if the game is over.

        `keys` has a key for each part, equal for equal parts. With `only_best`, moves that are not
        best may be left out. So may all best moves but one, unless `is_start`.
        """
        numbers = {key: kind for kind, key in enumerate(dict.fromkeys(keys))}
        kinds = list(map(numbers.__getitem__, keys))
        firsts = [0] * len(numbers)
        for kind in range(1, len(numbers)):
            firsts[kind] = kinds.index(kind, firsts[kind - 1])
        distinct = [parts[part] for part in firsts]
        if only_best and (best := self._best_moves(distinct, kinds, firsts, turn, is_start)):
            return best
        results = [listings.moves_of(self.worker, part, turn) for part in distinct]
        lists = [moves for moves in results if not isinstance(moves, _Ending)]
        if len(lists) < len(results):
            return None
        self.unreported_steps += LISTING_STEPS * sum(map(len, lists))

        def question() -> Any:
            data = listings.parts_as_data(distinct), list(map(listings.moves_as_data, lists))
            return {"evaluate_moves": ((*data, kinds), turn)}

        worths = self._evaluated(question)
        if worths is None:
            worths = self._by_outcomes(
                parts, lambda known: [self._worth(known, move, turn) for move in lists[0]]
            )
        if worths is None:
            position = parts[0] if len(parts) == 1 else Sum(parts)
            worths = self.worker.ask({"rate": self.root(position, turn)})
        each_worth = iter(worths)
        rated = [
            [Rated(part, move, *worth) for move, worth in zip(moves, each_worth) if worth]
            for part, moves in zip(firsts, lists)
        ]
        return Ratings(kinds, rated, all(worths))

    def _best_moves(
        self, distinct: list[Any], kinds: list[int], firsts: list[int], turn: int, is_start: bool
    ) -> Ratings | None:
        """Asks the evaluator for just the best moves, so that Python need not list a great many.
        `None` if the moves are few, or the evaluator cannot do it."""
        try:
            position: Any = listings.parts_as_data(distinct), [], kinds
        except Unsupported:
            return None
        question = {"best_moves": (position, turn, is_start)}
        answer = self.worker.ask(question) if self.is_native else None
        if answer is None:
            return None
        best, is_complete = answer
        lists: list[list[Rated]] = [[] for _ in distinct]
        moves = literal(f"[{','.join(text for _, text, _ in best)}]")
        for (kind, _, worth), move in zip(best, moves):
            lists[kind].append(Rated(firsts[kind], listed(move), *worth))
        return Ratings(kinds, lists, is_complete)

    def _evaluated(self, question: Callable[[], Any]) -> Any:
        """The evaluator's answer, or `None` if it has none."""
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

    def _worth(self, outcomes: Outcomes, move: Listed, turn: int) -> tuple[int, int | None, bool]:
        if isinstance(move.became, Sum) or move.gain:
            raise NeedsGraph
        if isinstance(move.became, _Ending):
            return outcomes.worth(move.became, turn), 1, True
        next_turn = turn if move.again else 1 - turn
        reply = outcomes.value(move.became, next_turn, self.report)
        is_over = key_of(move.became) in outcomes.over[next_turn]
        return reply if move.again else -reply, 1 if is_over else None, is_over

    def spent(self) -> dict[str, int]:
        """The steps spent since the last report to Rust, and the memory that the worker uses."""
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
    """Like `@request`, for a handler that asks Rust to solve positions before it replies.

    `handler` takes the worker and a `Search`. The Rust side is `Searcher::converse`.
    """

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
def select(worker: Worker, table: int, case: Any, is_native: bool, arguments: str | None) -> Any:
    """Makes a case the current one, and begins to list the graph of moves from a position: the one
    that `arguments` gives as Python code, or else the case's start."""
    search = Search(worker, table, case, is_native)
    return search.root(literal(arguments) if arguments else worker.call(worker.rules.start), 0)


@request
def expand(_: Worker) -> dict[str, Any]:
    return Search.current.expand()


@request
def roll_back(_: Worker) -> None:
    Search.current.table.roll_back()
