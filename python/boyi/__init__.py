"""The names that a rules file gets with `from boyi import *`.

The `boyi` command carries its own copy of this module. An installed copy serves editors.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Callable, Protocol, TypeVar, Union

__all__ = [
    "DRAW",
    "EOF",
    "FIRST",
    "LOSE",
    "SECOND",
    "WIN",
    "Again",
    "Gain",
    "Graph",
    "Grid",
    "Int",
    "Ints",
    "Move",
    "Parents",
    "Rows",
    "Score",
    "Str",
    "Sum",
    "Tree",
    "checker",
    "drop",
    "interactive",
    "limits",
    "line",
    "parts",
    "put",
    "sample",
    "tests",
    "xor",
]

# A number, or an expression of earlier integer fields such as "n - 1".
Bound = Union[int, float, str]


def _place_of_call(depth: int = 1) -> tuple[str, int]:
    caller = sys._getframe(depth + 1)
    return caller.f_code.co_filename, caller.f_lineno


class _Type:
    """What a field holds, and where it was declared."""

    def __init__(self) -> None:
        self._place = _place_of_call(2)


class Int(_Type):
    """An integer from `lo` to `hi`. `step` counts from `lo`."""

    def __init__(self, lo: Bound, hi: Bound, step: Bound = 1) -> None:
        super().__init__()
        self.lo, self.hi, self.step = lo, hi, step


class Ints(_Type):
    """A tuple of `len` integers. `has` is a value that must occur. Bounds may use the index `i`."""

    def __init__(
        self,
        len: Bound,
        lo: Bound,
        hi: Bound,
        distinct: bool = False,
        sorted: bool = False,
        step: Bound = 1,
        has: Bound | None = None,
    ) -> None:
        super().__init__()
        self.len, self.lo, self.hi, self.step = len, lo, hi, step
        self.distinct, self.sorted, self.has = distinct, sorted, has


class Str(_Type):
    """A word. `len` may be `(lo, hi)`, and `has` is a letter that must occur."""

    def __init__(
        self, len: Bound | tuple[Bound, Bound], alphabet: Iterable[str], has: str | None = None
    ) -> None:
        super().__init__()
        self.len, self.alphabet, self.has = len, alphabet, has


class Rows(_Type):
    """`count` lines, as a tuple of tuples, or of bare values if there is one field.

    Lines of several kinds are `Rows(count, {tag: dict(name=Type, ...), ...})`. Each is led by its
    tag, a number or a word, and is given as `(tag, field, ...)`.
    """

    def __init__(
        self,
        count: Bound,
        kinds: Mapping[Any, Mapping[str, _Type]] | None = None,
        /,
        **fields: _Type,
    ) -> None:
        super().__init__()
        self.count, self.kinds, self.fields = count, kinds, fields


class Grid(_Type):
    """`h` lines of `w` cells: a tuple of tuples for an `Int`, and of strings for an alphabet.

    `distinct` holds across the whole grid.
    """

    def __init__(
        self, h: Bound, w: Bound, cell: Int | Iterable[str], distinct: bool = False
    ) -> None:
        super().__init__()
        self.h, self.w, self.cell, self.distinct = h, w, cell, distinct


class Tree(_Type):
    """`n - 1` lines `u v`, as a tuple of neighbour tuples, indexed from 1.

    `ordered` means u < v. A `weight` ends each line, and makes each neighbour `(vertex, weight)`.
    """

    def __init__(self, n: Bound, ordered: bool = False, weight: Int | Str | None = None) -> None:
        super().__init__()
        self.n, self.ordered, self.weight = n, ordered, weight


class Graph(_Type):
    """`m` lines `u v`, given as for `Tree`. A directed edge is listed at `u` only.

    `simple` means no loop and no repeated edge. `connected` takes no account of directions.
    """

    def __init__(
        self,
        n: Bound,
        m: Bound,
        directed: bool = False,
        acyclic: bool = False,
        connected: bool = False,
        simple: bool = True,
        ordered: bool = False,
        weight: Int | Str | None = None,
    ) -> None:
        super().__init__()
        self.n, self.m, self.weight = n, m, weight
        self.directed, self.acyclic, self.connected = directed, acyclic, connected
        self.simple, self.ordered = simple, ordered


class Parents(_Type):
    """The parents of vertices 2 to `n`, with root 1, as tuples of children, indexed from 1.

    `ordered` means that a parent is less than its child.
    """

    def __init__(self, n: Bound, ordered: bool = False) -> None:
        super().__init__()
        self.n, self.ordered = n, ordered


class _Name:
    def __init__(self, name: str) -> None:
        self._name = name

    def __repr__(self) -> str:
        return self._name


EOF = _Name("EOF")
"""For `tests(EOF)`: cases run to the end of the file."""

_TYPES = "an Int, Ints, Str, Rows, Grid, Tree, Graph or Parents"
_lines: list[dict[str, _Type]] = []
_tests: list[dict[str, Any]] = []
_samples: list[dict[str, Any]] = []
_checkers: list[Callable[..., Any]] = []
_interactive: list[dict[str, Any]] = []
_limits: list[dict[str, Any]] = []


def line(**fields: _Type) -> None:
    """Declares one line of a case, as in `line(n=Int(1, 100), k=Int(1, "n"))`."""
    if not fields:
        raise TypeError("line() needs a field, as in line(n=Int(1, 100))")
    for name, kind in fields.items():
        if not isinstance(kind, _Type):
            raise TypeError(f"field {name} must be {_TYPES}, not {kind!r}")
    _lines.append(fields)


def tests(
    count: float | _Name | None = None,
    /,
    *,
    max: float | _Name | None = None,
    until: str | int | None = None,
    **sums: float,
) -> None:
    """Declares many cases: `tests(100, sum_n=10**5)`, `tests(EOF)` or `tests(until="0")`."""
    if _tests:
        raise TypeError("tests() is called twice")
    for name in sums:
        if not name.startswith("sum_"):
            raise TypeError(f"tests() takes max, until and sum_FIELD, not {name}")
    limits = [limit for limit in (count, max) if limit is not None and limit is not EOF]
    to_eof = count is EOF or max is EOF
    if (
        len(limits) > 1
        or (to_eof and until is not None)
        or not (limits or to_eof or until is not None)
    ):
        raise TypeError('write tests(MAX), tests(EOF) or tests(until="0")')
    _tests.append(
        {
            "max": limits[0] if limits else 10**5,
            "is_max_assumed": not limits,
            "eof": to_eof,
            "until": None if until is None else str(until),
            "sums": sums,
            "place": _place_of_call(),
        }
    )


def limits(*, time: float | None = None, memory: int | None = None) -> None:
    """The judge's limits, in seconds and MiB. `boyi hack` and `boyi gen` take them as defaults."""
    if _limits:
        raise TypeError("limits() is called twice")
    if time is not None and not (type(time) in (int, float) and 0 < time <= 3600):
        raise TypeError(f"limits() takes the time in seconds, above 0 and up to 3600, not {time!r}")
    if memory is not None and not (type(memory) is int and 0 < memory <= 65536):
        raise TypeError(f"limits() takes the memory in whole MiB, from 1 to 65536, not {memory!r}")
    _limits.append({"seconds": time, "mib": memory})


def sample(input: str, output: str) -> None:
    """A sample of the statement: a whole input and its output. The rules are held against it."""
    for text in (input, output):
        if isinstance(text, bool) or not isinstance(text, (str, int)):
            raise TypeError(
                f"boyi's sample() takes the input and the output as strings, not {text!r:.60}; "
                "call the one of `random` as `random.sample`"
            )
    _samples.append({"input": str(input), "output": str(output), "place": _place_of_call()})


class _Ending(_Name):
    """The end of the whole game."""


WIN = _Ending("WIN")
"""The mover wins."""
LOSE = _Ending("LOSE")
"""The mover loses."""
DRAW = _Ending("DRAW")
"""Nobody wins."""
FIRST = _Ending("FIRST")
"""The first player wins, whoever moves."""
SECOND = _Ending("SECOND")
"""The second player wins, whoever moves."""


class Score(_Ending):
    """Ends a score game, and adds `x` to the first player's points."""

    def __init__(self, x: int) -> None:
        self.x = x

    def __repr__(self) -> str:
        return f"Score({self.x!r})"


class Gain:
    """A move to `position` that gives the mover `points`."""

    __slots__ = ("points", "position")

    def __init__(self, points: int, position: Any) -> None:
        self.points, self.position = points, position

    def __repr__(self) -> str:
        return f"Gain({self.points!r}, {self.position!r})"


class Again:
    """A move to `position` after which the same player moves again."""

    __slots__ = ("position",)

    def __init__(self, position: Any) -> None:
        self.position = position

    def __repr__(self) -> str:
        return f"Again({self.position!r})"


class Move:
    """Any move, with the words that name it at the judge: a number, a string, or a tuple."""

    __slots__ = ("move", "words")

    def __init__(self, words: int | str | tuple[int | str, ...], move: Any) -> None:
        self.words, self.move = words, move

    def __repr__(self) -> str:
        return f"Move({self.words!r}, {self.move!r})"


class Sum:
    """Independent parts, of which each move changes one."""

    __slots__ = ("parts",)

    def __init__(self, parts: Iterable[Any]) -> None:
        self.parts = tuple(parts)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.parts)

    def __repr__(self) -> str:
        return f"Sum({list(self.parts)!r})"


class Reader(Protocol):
    """The program's output, for a checker or `hear`. A word that does not fit is a wrong answer."""

    def word(self, *allowed: str) -> str:
        """The next word; one of `allowed`, if any are named."""

    def int(self, lo: Any, hi: Any) -> Any:
        """The next word, as an integer from `lo` to `hi`."""

    def ints(self, count: Any, lo: Any, hi: Any) -> tuple[Any, ...]:
        """The next `count` words, as integers from `lo` to `hi`."""


_Function = TypeVar("_Function", bound=Callable[..., Any])


def checker(function: _Function) -> _Function:
    """Marks the function that judges the output for one case, where several are right.

    It takes a `Reader`, then whatever `output` may. It returns True, or else False or the reason.
    """
    if _checkers:
        raise TypeError("@checker is used twice")
    _checkers.append(function)
    return function


def interactive(
    side: _Ending | tuple[str, str],
    won: int | str | tuple[int | str, ...] | None = None,
    hear: Callable[..., Any] | None = None,
) -> None:
    """Makes `boyi hack` play against the program. Every move must be a `Move`.

    `side` is the program's: FIRST, SECOND, or two words of which it prints one to choose. `won` is
    a line that it is sent when it has won. `hear(got, p)` reads a move that `moves` may not list.
    """
    if _interactive:
        raise TypeError("interactive() is called twice")
    _interactive.append({"side": side, "won": won, "hear": hear, "place": _place_of_call()})


def parts(a_sum: Any) -> tuple[Any, ...]:
    """The parts of a `Sum`, in order. Any other position is its own one part."""
    return a_sum.parts if isinstance(a_sum, Sum) else (a_sum,)


def put(seq: Sequence[Any], i: int, x: Any) -> Any:
    """`seq` with `x` at index `i`: a string for a string, and else a tuple."""
    items = list(seq)
    items[i] = x
    return "".join(items) if isinstance(seq, str) else tuple(items)


def drop(seq: Sequence[Any], i: int) -> Any:
    """`seq` without index `i`: a string for a string, and else a tuple."""
    items = list(seq)
    del items[i]
    return "".join(items) if isinstance(seq, str) else tuple(items)


def xor(numbers: Iterable[int]) -> int:
    """The xor of all the numbers."""
    total = 0
    for number in numbers:
        total ^= number
    return total
