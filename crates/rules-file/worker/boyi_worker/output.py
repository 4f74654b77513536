"""Computes the answer to a case: by search and the rules file's `output`, or by its `guess`."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from boyi_worker.errors import RulesError, brief
from boyi_worker.positions import flat_parts, key_of
from boyi_worker.rules import RESULTS, Function, render
from boyi_worker.search import Rated, Search, search_request
from boyi_worker.serve import Worker, request
from boyi_worker.state import Snapshot


class Results:
    """The results of search that `output` or a checker may take as parameters: `value`, `solve`,
    `winning` and `best`. Each is computed only when it is first needed."""

    def __init__(self, worker: Worker, search: Search) -> None:
        self.worker, self.search = worker, search
        self.solve = search.value if worker.rules.state.shares_tables else self._solve_same_game
        self._globals: Snapshot | None = None

    def _solve_same_game(self, position: Any) -> int:
        """Solves `position`, unless a changed global has made the case's table of results stale."""
        if self._globals and self._globals.has_changed():
            raise RulesError(
                "a global that `moves` reads has changed between two searches of one case; "
                "make it a part of the position"
            )
        value = self.search.value(position)
        self._globals = self.worker.rules.state.watch()
        return value

    @cached_property
    def start(self) -> Any:
        return self.worker.call(self.worker.rules.start)

    @cached_property
    def value(self) -> int:
        return self.solve(self.start)

    @cached_property
    def _winners(self) -> list[Rated]:
        return self.search.rated_moves(self.start, least=1)

    @property
    def winning(self) -> list[tuple[int, Any]]:
        return [(rated.part, rated.move.became) for rated in self._winners]

    @property
    def best(self) -> list[Any]:
        for rated in self._winners:
            if rated.move.words is None:
                raise RulesError(
                    f"`best` holds the words of the winning moves, but the move to "
                    f"{brief(rated.move.became)} has none; write it as Move(words, move)",
                    self.worker.rules.moves.place,
                )
        return [rated.move.words for rated in self._winners]

    def call(self, function: Function | None, *given: Any) -> Any:
        asked = [name for name in RESULTS if self.worker.rules.asks(function, name)]
        return self.worker.call(function, *given, **{name: getattr(self, name) for name in asked})

    def sign(self) -> int | None:
        """The sign of the start position's value, or `None` if the answer does not depend on it."""
        return (self.value > 0) - (self.value < 0) if self.worker.rules.needs_start else None


@search_request
def output(worker: Worker, search: Search) -> dict[str, Any]:
    results = Results(worker, search)
    return {"sign": results.sign(), "text": render(results.call(worker.rules.output))}


@search_request
def solves_only_start(worker: Worker, search: Search) -> bool:
    """Whether the start is the one position that `output` gives to `solve`."""
    results, solved = Results(worker, search), set()
    value_of = results.solve

    def solve(position: Any) -> int:
        value = value_of(position)
        solved.add(key_of(list(flat_parts(position))))
        return value

    results.solve = solve
    render(results.call(worker.rules.output))
    return len(solved) == 1 and key_of(list(flat_parts(results.start))) in solved


@request
def guess(worker: Worker, cases: list[list[Any]]) -> list[bool | str]:
    guesses: list[bool | str] = []
    for case in cases:
        worker.read_case(case, worker.rules.needs_globals_of_start("guess"))
        answer = worker.call(worker.rules.guess)
        if isinstance(answer, bool) and not worker.rules.words:
            raise RulesError(f"`guess` returned {answer}, but `output` has no word for that")
        guesses.append(answer if isinstance(answer, bool) else render(answer))
    return guesses
