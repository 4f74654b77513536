"""Stands in for `functools.cache` and `lru_cache` on the user's functions.

It differs from the library's in two ways. It never keeps an iterator, which its first reader would
use up, so that a cached generator gives its moves every time. And it is written in Python, because
from 3.12 on recursion through C code stops after some 3,000 calls whatever the recursion limit is.
"""

from __future__ import annotations

import functools
from collections import OrderedDict
from types import FunctionType
from typing import Any, Callable

_library_lru_cache = functools.lru_cache
_NAMED = object()


def _cached(function: Callable[..., Any], maxsize: int | None, typed: bool) -> Any:
    known: Any = {} if maxsize is None else OrderedDict()
    calls = misses = 0

    @functools.wraps(function)
    def cached(*given: Any, **named: Any) -> Any:
        nonlocal calls, misses
        calls += 1
        # Build keys as the library does: (1, 1) and (True, 1) share one, but 1 and True alone do
        # not.
        if named or typed:
            types = map(type, (*given, *named.values())) if typed else ()
            key: Any = (*given, _NAMED, *named.items(), *types)
        else:
            key = given[0] if len(given) == 1 and type(given[0]) is int else given
        result = known.get(key, known)
        if result is known:
            misses += 1
            result = function(*given, **named)
            if not hasattr(type(result), "__next__"):
                known[key] = result
                if maxsize is not None and len(known) > max(maxsize, 0):
                    known.popitem(last=False)
        elif maxsize:
            known.move_to_end(key)
        return result

    def clear() -> None:
        nonlocal calls, misses
        calls = misses = 0
        known.clear()

    empty = _library_lru_cache(maxsize, typed)(function)
    vars(cached).update(
        cache_clear=clear,
        cache_parameters=empty.cache_parameters,
        cache_info=lambda: empty.cache_info()._replace(
            hits=calls - misses, misses=misses, currsize=len(known)
        ),
    )
    return cached


_CACHED_CODE = _cached(len, None, False).__code__


def is_cache(value: Any) -> bool:
    """Whether `value` is a user's function that `functools.cache` or `lru_cache` has wrapped."""
    return isinstance(value, FunctionType) and value.__code__ is _CACHED_CODE


def uncached(value: Any) -> Any:
    """The function that a cache decorator has wrapped, or `value` itself if it is not a cache."""
    return value.__wrapped__ if is_cache(value) else value


def install(is_users: Callable[[Any], bool]) -> None:
    @functools.wraps(_library_lru_cache)
    def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
        if callable(maxsize):
            return lru_cache(128, typed)(maxsize)
        library = _library_lru_cache(maxsize, typed)
        return lambda f: _cached(f, maxsize, typed) if is_users(f) else library(f)

    vars(functools)["lru_cache"] = lru_cache
