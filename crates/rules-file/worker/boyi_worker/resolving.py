"""What the names of a loaded module stand for: a constant, a library function, or source code."""

from __future__ import annotations

import ast
import contextlib
import sys
import types
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import Any

import boyi
from boyi_worker import loading

LIBRARIES = frozenset(
    "bisect boyi builtins collections copy functools heapq itertools math operator string".split()
)
ENDINGS = ("WIN", "LOSE", "DRAW", "FIRST", "SECOND")
COLLECTIONS: dict[type, str] = {tuple: "Tuple", list: "List", set: "Set", frozenset: "FrozenSet"}
# Limits on the tree. The Rust side reads it recursively, and each thread copies every constant.
DEEPEST = 100
MOST_ITEMS = 2_500_000

# The classes of named tuples that the tree knows, by name.
records: dict[str, Any] = {}


class Unsupported(Exception):
    """Names a construct that has no form in the tree."""


def library_name(value: Any) -> str | None:
    """The name of a library function or class, such as `math.gcd`, whatever alias the file uses."""
    if not callable(value):
        return None
    module = str(getattr(value, "__module__", "")).lstrip("_")
    name = str(getattr(value, "__name__", ""))
    if module in LIBRARIES and getattr(sys.modules.get(module), name, None) is value:
        return name if module == "builtins" else f"{module}.{name}"
    return None


def note_records(objects: Iterable[Any]) -> None:
    """Records the named-tuple classes among `objects`, except those with operators of their own."""
    found = [x for x in objects if isinstance(x, type) and x.__bases__ == (tuple,)]
    names = [kind.__name__ for kind in found]
    for kind in found:
        members = vars(kind).items()
        has_operators = any(name[:2] == "__" and _is_users_function(x) for name, x in members)
        if getattr(kind, "_fields", None) and not has_operators and names.count(kind.__name__) == 1:
            records[kind.__name__] = kind


def _is_users_function(value: Any) -> bool:
    return isinstance(value, types.FunctionType) and loading.is_users(value)


def is_record_class(value: Any) -> bool:
    return isinstance(value, type) and records.get(value.__name__) is value


def _made_by(factory: Any) -> Any:
    """The default value of a `defaultdict`, for a simple factory such as `list` or `lambda: -1`."""
    if any(factory is kind for kind in (bool, int, list, set, dict)):
        return factory()
    if type(factory) is types.FunctionType:
        made = definition(factory)
        if isinstance(made, ast.Lambda) and not factory.__code__.co_varnames:
            with contextlib.suppress(ValueError, TypeError):
                value = ast.literal_eval(made.body)
                hash(value)
                return value
    raise Unsupported("a `defaultdict` with this factory")


class Constants:
    """Copies Python values into the tree as constants, up to `MOST_ITEMS` items in all.

    `unsettled` are the `id`s of objects that must not be copied, since some function changes them.
    `memos` are those that `moves` changes. Such an object may be copied as a global of its own, but
    not inside another object, where the second copy would miss the changes.
    """

    def __init__(self, unsettled: Container[int] = (), memos: Container[int] = ()) -> None:
        self.items, self.unsettled, self.memos = 0, unsettled, memos

    def write(self, value: Any, depth: int = 0) -> Any:
        kind = type(value)
        self.items += 1
        if depth > DEEPEST or self.items > MOST_ITEMS:
            raise Unsupported("too large a constant")
        if kind is int:
            if abs(value) >= 2**127:
                raise Unsupported("an integer beyond 128 bits")
            return {"Int": str(value)}
        if value is None:
            return "None"
        if kind is bool:
            return {"Bool": value}
        if kind is float:
            return {"Float": repr(value)}
        if kind is str and not any("\ud800" <= letter <= "\udfff" for letter in set(value)):
            return {"Str": value}
        if id(value) in self.unsettled or (depth and id(value) in self.memos):
            raise Unsupported("a change to a global object")
        if kind in COLLECTIONS:
            return {COLLECTIONS[kind]: [self.write(item, depth + 1) for item in value]}
        if kind in (dict, Counter, defaultdict):
            entries = [[self.write(x, depth + 1) for x in pair] for pair in value.items()]
            if kind is dict:
                return {"Dict": entries}
            default = None if kind is Counter else self.write(_made_by(value.default_factory))
            return {"DefaultDict": [default, entries]}
        if kind in (bytearray, bytes) and self.items + len(value) // 8 <= MOST_ITEMS:
            self.items += len(value) // 8
            return {"Bytes": list(value)}
        if is_record_class(kind):
            return {"Record": [kind.__name__, [self.write(item, depth + 1) for item in value]]}
        if kind is range and max(map(abs, (value.start, value.stop, value.step))) < 2**62:
            return {"Range": [value.start, value.stop, value.step]}
        for name in ENDINGS:
            if value is getattr(boyi, name):
                return {"Ending": name}
        raise Unsupported(f"a value of type `{kind.__name__}`")


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes below `node` that can bind one of its function's variables, and their parents."""
    waiting = list(ast.iter_child_nodes(node))
    while waiting:
        child = waiting.pop()
        yield child
        if isinstance(child, ast.comprehension):
            waiting += child.iter, *child.ifs
        elif not isinstance(
            child, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
        ):
            waiting += ast.iter_child_nodes(child)


def definition(function: types.FunctionType) -> loading.Definition:
    found = loading.definitions(function)
    if len(found) != 1:
        raise Unsupported("two lambdas on one line" if found else "a function with no source")
    return found[0]


def literal(text: str) -> Any:
    """Parses a position or a move that Rust has sent as Python code, such as `Sum([1, 2])`."""
    return eval(text, {"__builtins__": {"frozenset": frozenset, **vars(boyi)}, **records})
