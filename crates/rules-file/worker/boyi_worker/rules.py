"""A loaded rules file: its declarations, and its functions with their parameters filled by name."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

import boyi
from boyi_worker import declarations, generators, loading, resolving, slips, values
from boyi_worker.caches import uncached
from boyi_worker.changes import Changes
from boyi_worker.errors import RulesError, brief
from boyi_worker.reach import Reach
from boyi_worker.state import ModuleState

PLAYS = ("normal", "misere", "score")
# The functions of a rules file that play no part in a search.
BESIDE_SEARCH = ("guess", "valid", "generate", "features", "claim")
# The results of search that `output` and a checker may name as parameters, besides input fields.
RESULTS = ("value", "solve", "winning", "best")
Fields = dict[str, Any]
NOTHING = object()


class Function:
    """One of the user's functions. Its parameters after the `given` ones are filled by name.

    A name in `on_demand` is filled only for a parameter that has no default, and never for `**`.
    """

    def __init__(
        self,
        name: str,
        function: Any,
        given: list[str],
        available: list[str],
        on_demand: tuple[str, ...] = (),
    ) -> None:
        if not callable(function):
            raise RulesError(f"`{name}` must be a function, not {brief(function)}")
        code = getattr(inspect.unwrap(function), "__code__", None)
        # Skip the user's cache. Search has its own tables, and a cache would confuse `True` with
        # `1`.
        self.name, self.function = name, uncached(function)
        self.place = (code.co_filename, code.co_firstlineno) if code else None
        parameters = list(inspect.signature(function).parameters.values())
        if len(parameters) < len(given):
            raise RulesError(f"`{name}` must take {' and '.join(given)} first", self.place)
        self.names: list[str] = []
        # Calling by position is faster, and is needed for positional-only parameters.
        self.by_position = True
        for parameter in parameters[len(given) :]:
            if parameter.kind is parameter.VAR_KEYWORD:
                self.names += [field for field in available if field not in self.names]
            elif parameter.name in available or (
                parameter.name in on_demand and parameter.default is parameter.empty
            ):
                self.names.append(parameter.name)
            elif parameter.default is parameter.empty:
                problem = f"`{name}` asks for `{parameter.name}`, but the names available are"
                raise RulesError(f"{problem}: {', '.join([*available, *on_demand])}", self.place)
            is_plain = parameter.kind in (
                parameter.POSITIONAL_ONLY,
                parameter.POSITIONAL_OR_KEYWORD,
            )
            self.by_position &= is_plain and parameter.name in self.names

    def bind(self, known: Fields) -> tuple[Any, tuple[Any, ...]]:
        """Returns `(f, rest)` for calling the user's function as `f(*given, *rest)`. The values of
        the parameters that are filled by name come from `known`."""
        if self.by_position:
            return self.function, tuple(known[name] for name in self.names)
        named = {name: known[name] for name in self.names}
        return (lambda *given: self.function(*given, **named)), ()

    def __call__(self, known: Fields) -> Any:
        function, arguments = self.bind(known)
        return function(*arguments)


def _is_sequence(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def render(result: Any) -> str:
    """An output as text: a value, a list on one line, or a list of lists on several."""
    if result is None:
        raise RulesError("None was returned where an output is needed; is a `return` missing?")
    if not _is_sequence(result):
        return str(result).rstrip("\n")
    items = list(result)
    return ("\n" if any(map(_is_sequence, items)) else " ").join(map(render, items))


class Interactive(NamedTuple):
    # `turn` is 0 if the program moves first, and 1 if second. If it is `None`, the program chooses
    # by printing one of the two `words`.
    turn: int | None
    words: list[str]
    won: str | None
    hear: Function | None


class Rules:
    def __init__(self, path: str, source: bytes) -> None:
        self.path, self.source = path, loading.decode(source, path)
        self.namespace = loading.run(self.source, path)
        # The position whose moves are being listed, for an error message.
        self.expanding: Any = NOTHING
        if not boyi._lines:
            raise RulesError("the file declares no input; add a line such as line(n=Int(1, 100))")
        self.kinds = {name: kind for line in boyi._lines for name, kind in line.items()}
        names = list(self.kinds)

        self.play = self.namespace.get("play", "normal")
        if self.play not in PLAYS:
            raise RulesError(f"`play` must be one of {PLAYS}, not {brief(self.play)}")
        self.start = self._optional("start", [], names)
        self.moves = self._required("moves", ["the position"], [*names, "turn"])
        self.guess = self._optional("guess", [], names)
        self.valid = self._optional("valid", [], names)
        self.generate = self._optional("generate", ["rng", "size"], [])
        self.checker = self._read_checker()
        self.interactive = self._read_interactive()
        self.output: Function | None = None
        self.words: list[str] = []
        self._read_output()
        self.needs_start = bool(
            self.output is None or self.interactive or self.asks_about_start(self.output)
        )
        if self.start is None and (self.needs_start or self.asks_about_start(self.checker)):
            raise RulesError("the function `start` is missing")
        self.sided = self.asks(self.moves, "turn")
        ignore_case = self.namespace.get("ignore_case")
        self.ignore_case = ignore_case if isinstance(ignore_case, bool) else None
        # `features` is checked only when needed, since a file may have an unrelated helper of that
        # name.
        self.features: Function | None = None
        self._read_effects()

    def _read_effects(self) -> None:
        """Works out which globals the functions read and change, and which endings they may return.
        None of them is run."""
        hear = self.interactive and self.interactive.hear
        searching = [f.function for f in (self.start, self.output, self.checker, hear) if f]
        others = {name: self.namespace.get(name) for name in BESIDE_SEARCH}
        self.state = state = ModuleState(self.moves.function, searching, list(others.values()))
        # Whether `moves` reads globals that `start` sets, and that nothing changes afterwards.
        later = Reach(*(f.function for f in (self.output, self.checker, hear) if f))
        self.is_fixed_by_start = bool(
            self.start
            and not state.shares_tables
            and not state.by_moves.is_indirect
            and not Changes(later.functions).affect(state.of_moves)
        )
        self._reading_start = {
            name for name, f in others.items() if state.by_searching.affect(Reach(f))
        }
        # The indices of the fields that decide what `moves` gives.
        self.rule_fields = [
            index
            for index, name in enumerate(self.kinds)
            if name in self.moves.names or not state.shares_tables
        ]
        self.of_answer = Reach(*(f.function for f in (self.start, self.moves, self.output) if f))
        resolving.note_records(self.of_answer.objects.values())
        reach = state.of_moves if state.shares_tables else self.of_answer
        self.may_name_a_player = reach.may_give(boyi.FIRST, boyi.SECOND)
        self.may_end_in_score = reach.may_give(boyi.Score)
        self.moves.function = generators.using_returned(self.moves.function)
        if state.moves_has_memory:
            self.moves.function = generators.run_to_the_end(self.moves.function)

    def needs_globals_of_start(self, name: str) -> bool:
        """Whether the function `name`, such as `guess`, may read a global that `start` sets."""
        return name in self._reading_start

    def _optional(self, name: str, given: list[str], available: list[str]) -> Function | None:
        function = self.namespace.get(name)
        return None if function is None else Function(name, function, given, available)

    def _required(self, name: str, given: list[str], available: list[str]) -> Function:
        function = self._optional(name, given, available)
        if function is None:
            raise RulesError(f"the function `{name}` is missing")
        return function

    def _answering(self, name: str, function: Any, given: list[str]) -> Function:
        """A function that may ask for the results of search."""
        available = [*self.kinds, "value", "solve", "winning"]
        return Function(name, function, given, available, on_demand=("best",))

    def _read_checker(self) -> Function | None:
        if not boyi._checkers:
            return None
        function = boyi._checkers[0]
        return self._answering(getattr(function, "__name__", "checker"), function, ["the reader"])

    def _read_interactive(self) -> Interactive | None:
        if not boyi._interactive:
            return None
        side, won, hear, place = boyi._interactive[0].values()
        if self.play == "score":
            raise RulesError("interactive play is normal or misere, not for a score", place)
        if self.checker:
            raise RulesError("interactive play is judged move by move, not by a @checker", place)
        turn, words = None, []
        if side is boyi.FIRST or side is boyi.SECOND:
            turn = int(side is boyi.SECOND)
        elif isinstance(side, (tuple, list)):
            words = [" ".join(render(word).split()) for word in side]
        if turn is None and not (len(words) == len(set(words)) == 2 and all(words)):
            problem = f"the side must be FIRST, SECOND or two different words, not {brief(side)}"
            raise RulesError(problem, place)
        if hear is not None:
            hear = Function("hear", hear, ["the reader", "the position"], [*self.kinds, "turn"])
        return Interactive(turn, words, None if won is None else render(won), hear)

    def _read_output(self) -> None:
        output = self.namespace.get("output")
        if output is None and self.interactive:
            output = [*(self.interactive.words or ("First", "Second")), "Draw"]
        if callable(output):
            self.output = self._answering("output", output, [])
        elif isinstance(output, (tuple, list)) and len(output) in (2, 3):
            self.words = [render(word) for word in output]
        elif output is not None or self.play != "score":
            found = "is missing" if output is None else f"is {brief(output)}"
            raise RulesError(f'`output` {found}; write output = ("First", "Second"), or a function')

    def asks(self, function: Function | None, name: str) -> bool:
        """Whether `function` has the special parameter `name`, such as `value` or `turn`. An input
        field of the same name takes precedence, and the answer is then false."""
        return function is not None and name in function.names and name not in self.kinds

    def asks_about_start(self, function: Function | None) -> bool:
        return any(self.asks(function, name) for name in ("value", "winning", "best"))

    def fields(self, case: list[Any]) -> Fields:
        pairs = zip(self.kinds.items(), case)
        return {name: values.from_wire(kind, value) for (name, kind), value in pairs}

    def case(self, fields: Fields) -> list[Any]:
        return [values.to_wire(kind, fields[name]) for name, kind in self.kinds.items()]

    def describe(self) -> dict[str, Any]:
        return {
            "python": sys.executable,
            "tests": declarations.tests(),
            "lines": [declarations.fields(line) for line in boyi._lines],
            "play": self.play,
            "sided": self.sided,
            "rule_fields": self.rule_fields,
            "is_fixed_by_start": self.is_fixed_by_start,
            "start_sets_globals": bool(self.start and self.state.lasts_one_case),
            "has_memo": bool(self.state.by_moves.named_objects),
            "neighbours": [text for path, text in loading.texts.items() if path != self.path],
            "ignore_case": self.ignore_case,
            "limits": boyi._limits[0] if boyi._limits else {},
            "parameters": {
                name: list(inspect.signature(function).parameters)
                for name in ("start", "moves", "features")
                if callable(function := self.namespace.get(name))
            },
            "own_names": [
                name for name, x in self.namespace.items() if x is not vars(boyi).get(name, NOTHING)
            ],
            "checker_searches": any(self.asks(self.checker, name) for name in RESULTS),
            "words": self.words,
            "has_output": self.output is not None,
            "has_start": self.start is not None,
            "needs_start": self.needs_start,
            "samples": boyi._samples,
            "has_checker": self.checker is not None,
            "interactive": self.interactive
            and {**self.interactive._asdict(), "hear": None, "hears": bool(self.interactive.hear)},
            "slips": slips.find(loading.tree(self.path), self.namespace),
            "has_guess": self.guess is not None,
            "has_valid": self.valid is not None,
            "has_generate": self.generate is not None,
        }
