"""Converts positions to a hashable ("frozen") form, and to keys for tables of results."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any

from boyi import Again, Gain, Move, Sum, _Ending
from boyi_worker.errors import RulesError, brief

ATOMS = frozenset([int, bool, str, type(None)])
# Types whose values can be their own keys. `bool` is not one of them, since `True == 1`.
EXACT = frozenset([int, str, type(None)])
_BOOLEANS = (object(), object())


def freeze(position: Any) -> Any:
    """Lists and ranges become tuples and sets become frozen, at every depth."""
    kind = type(position)
    if kind in ATOMS:
        return position
    if kind is tuple or kind is list or kind is range:
        flat = ATOMS.issuperset(map(type, position))
        return tuple(position if flat else map(freeze, position))
    if kind is set or kind is frozenset:
        return frozenset(map(freeze, position))
    if isinstance(position, (Sum, Gain, Move, Again, _Ending)):
        raise RulesError(f"{brief(position)} cannot stand inside a position, or in its place here")
    try:
        hash(position)
    except TypeError:
        problem = f"the {kind.__name__} {brief(position)}, which is unhashable"
    else:
        # Without `__eq__`, search could never recognise the same position again.
        has_own_equality = any("__eq__" in vars(base) for base in kind.__mro__[:-1])
        if has_own_equality or isinstance(position, Enum):
            return position
        problem = f"a {kind.__name__}, which equals only itself"
    raise RulesError(f"a position holds {problem}; use integers, strings and tuples")


def key_of(position: Any) -> Any:
    """The key for a position in a dict. The position may still hold lists and sets.

    Python holds `True`, `1` and `1.0` to be equal, and named tuples of two types too, but the rules
    can tell them apart. So a value of any type but the plain ones is keyed with its type.
    """
    kind: Any = type(position)
    if kind in EXACT:
        return position
    if kind is tuple or kind is list or kind is range:
        flat = EXACT.issuperset(map(type, position))
        return tuple(position if flat else map(key_of, position))
    if kind is bool:
        return _BOOLEANS[position]
    if kind is set or kind is frozenset:
        flat = EXACT.issuperset(map(type, position))
        return frozenset(position if flat else map(key_of, position))
    inside: Any = None
    if kind.__eq__ is tuple.__eq__:
        inside = tuple(position)
    elif kind.__eq__ is frozenset.__eq__:
        inside = frozenset(position)
    elif dataclasses.is_dataclass(kind):
        inside = [getattr(position, f.name) for f in dataclasses.fields(kind) if f.compare]
    return kind, position, key_of(inside)


def flat_parts(position: Any) -> Iterator[Any]:
    """The parts of a position, made hashable. Nested `Sum`s are flattened."""
    if isinstance(position, Sum):
        for part in position.parts:
            yield from flat_parts(part)
    else:
        yield freeze(position)


def checked_moves(result: Any) -> Iterable[Any]:
    """What `moves` returned, if it is a collection of moves."""
    if isinstance(result, Iterable) and not isinstance(result, (str, Sum)):
        return result
    advice = "return [] for no moves" if result is None else "put a single move in a list"
    raise RulesError(
        f"`moves` returned {brief(result)}, not a list of moves or an ending; {advice}"
    )
