"""Finds all that a call can reach: functions, the objects that they name, and what those hold.

It reads compiled code and live objects rather than source text. So it works for any Python syntax,
and a name that occurs only in a comment does not count.
"""

from __future__ import annotations

import contextlib
import functools
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from types import BuiltinMethodType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from boyi_worker import loading
from boyi_worker.caches import is_cache

SCALARS = frozenset([int, bool, float, str, bytes, range, type(None)])
# Code that uses one of these can reach a variable without naming it, as in `globals()[key]`.
INDIRECT = frozenset("__dict__ __import__ eval exec getattr globals modules setattr vars".split())


def names_in(code: CodeType) -> set[str]:
    """The globals and attributes that `code`, and the functions inside it, refer to."""
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def cells_of(function: FunctionType) -> dict[str, Any]:
    return dict(zip(function.__code__.co_freevars, function.__closure__ or ()))


def _members(modules: list[ModuleType], names: list[str]) -> list[tuple[str, Any]]:
    """What `module.name` may stand for, in boyi's module or one of the user's."""
    followed = [sys.modules["boyi"], *loading.modules()]
    found: list[tuple[str, Any]] = []
    while module := next((module for module in modules if module in followed), None):
        followed.remove(module)
        found += [(name, vars(module)[name]) for name in names if name in vars(module)]
        modules = modules + [value for _, value in found if isinstance(value, ModuleType)]
    return found


@functools.cache
def outer_values(function: FunctionType) -> list[tuple[str, Any]]:
    """The defaults, closure variables and globals that `function` uses, as (name, value) pairs.
    The result is cached, so the values are those from when the rules file was loaded."""
    code = function.__code__
    found = list(
        zip(code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1])
    )
    found += (function.__kwdefaults__ or {}).items()
    for name, cell in cells_of(function).items():
        # The variable may not be bound yet.
        with contextlib.suppress(ValueError):
            found.append((name, cell.cell_contents))
    if loading.is_users(function):
        names = sorted(names_in(code))
        modules = loading.import_neighbours(function)
        found += [
            (name, function.__globals__[name]) for name in names if name in function.__globals__
        ]
        modules += [value for _, value in found if isinstance(value, ModuleType)]
        found += _members(modules, names)
    return found


def _held(value: Any) -> Iterable[Any]:
    if is_cache(value):
        return [value.__wrapped__]
    if isinstance(value, FunctionType):
        return [*(held for _, held in outer_values(value)), *vars(value).values()]
    if isinstance(value, dict):
        factory = value.default_factory if isinstance(value, defaultdict) else None
        return [*value, *value.values(), factory, type(value)]
    if type(value) in (list, tuple, set, frozenset, deque):
        return value  # type: ignore[no-any-return]
    if isinstance(value, (list, tuple, set, frozenset, deque)):
        return [*value, type(value)]
    if isinstance(value, type):
        return [*vars(value).values(), *value.__bases__] if loading.is_users(value) else []
    if isinstance(value, (MethodType, BuiltinMethodType, staticmethod, classmethod, property)):
        return [getattr(value, name, None) for name in ("__self__", "__func__", "fget", "fset")]
    if isinstance(value, functools.partial):
        return [value.func, *value.args, *value.keywords.values()]
    if isinstance(value, ModuleType):
        # `outer_values` follows just those members that a function names.
        return []
    return [type(value), *attributes(value)]


def attributes(instance: Any) -> list[Any]:
    """The values of an object's own attributes. No `__getattr__` of the user's is run."""
    found: list[Any] = []
    for name in "__dict__", *getattr(type(instance), "__slots__", ()):
        with contextlib.suppress(AttributeError):
            value = object.__getattribute__(instance, name)
            found += value.values() if name == "__dict__" else [value]
    return found


def objects_from(roots: Iterable[Any], through_code: bool = True) -> Iterator[Any]:
    """Each object that `roots` lead to, once. Numbers and strings are left out."""
    seen, waiting = set(), list(roots)[::-1]
    while waiting:
        value = waiting.pop()
        if type(value) in SCALARS or id(value) in seen:
            continue
        seen.add(id(value))
        yield value
        if through_code or not isinstance(value, FunctionType):
            held = _held(value)
            if not SCALARS.issuperset(map(type, held)):
                waiting += held


class Reach:
    """All the objects, functions and names that a call of any of the functions `roots` may use."""

    def __init__(self, *roots: Any) -> None:
        self.objects = {id(value): value for value in objects_from(roots)}
        self.functions = [
            value
            for value in self.objects.values()
            if isinstance(value, FunctionType) and loading.is_users(value)
        ]
        # The globals, attributes and variables of enclosing functions that are named.
        self.names: set[str] = set()
        for function in self.functions:
            self.names |= names_in(function.__code__) | set(function.__code__.co_freevars)
        self.is_indirect = not INDIRECT.isdisjoint(self.names)

    def may_give(self, *values: Any) -> bool:
        """Whether the code may use one of `values`, such as `boyi.FIRST`, and so may return it."""
        return self.is_indirect or any(id(value) in self.objects for value in values)
