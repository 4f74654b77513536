"""Lets a function under `functools.cache` recurse as deeply on every CPython.

From 3.12 on, recursion that passes through C code stops after some 3,000 calls whatever the
recursion limit says, and the library's cache is C code. There an unbounded cache is made in Python.
"""

from __future__ import annotations

import functools
import sys
from typing import Any, Callable

_library_lru_cache = functools.lru_cache
_NAMED = object()


def _unbounded(function: Callable[..., Any]) -> Any:
    known: dict[Any, Any] = {}
    calls = 0

    @functools.wraps(function)
    def cached(*given: Any, **named: Any) -> Any:
        nonlocal calls
        calls += 1
        # The library's keys, under which a lone 1 is not a lone True.
        if named:
            key: Any = (*given, _NAMED, *named.items())
        else:
            key = given[0] if len(given) == 1 and type(given[0]) is int else given
        result = known.get(key, known)
        if result is known:
            result = known[key] = function(*given, **named)
        return result

    def clear() -> None:
        nonlocal calls
        calls = 0
        known.clear()

    empty = _library_lru_cache(maxsize=None)(function)
    vars(cached).update(
        cache_clear=clear,
        cache_parameters=empty.cache_parameters,
        cache_info=lambda: empty.cache_info()._replace(
            hits=calls - len(known), misses=len(known), currsize=len(known)
        ),
    )
    return cached


def is_cache(value: Any) -> bool:
    """Whether `value` is a function under `functools.cache` or `lru_cache`."""
    return _maker(value) in _CACHES


def _maker(value: Any) -> Any:
    return getattr(value, "__code__", None) or type(value)


_CACHES = _maker(_library_lru_cache(maxsize=None)(_maker)), _maker(_unbounded(_maker))


@functools.wraps(_library_lru_cache)
def _lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    return _unbounded if maxsize is None and not typed else _library_lru_cache(maxsize, typed)


def install() -> None:
    if sys.version_info >= (3, 12) and sys.implementation.name == "cpython":
        vars(functools)["lru_cache"] = _lru_cache
