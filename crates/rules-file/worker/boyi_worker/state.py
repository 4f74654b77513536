"""Restores the rules file's globals before each case to what they were just after loading.

A contestant's `start` often fills globals that `moves` reads. One worker serves many cases, so
what one case has changed is put back before the next.
"""

from __future__ import annotations

import contextlib
import copy
from collections import deque
from itertools import compress
from operator import ne
from types import FunctionType
from typing import Any

from boyi_worker import loading
from boyi_worker.caches import is_cache
from boyi_worker.changes import Changes
from boyi_worker.reach import Reach, cells_of

UNBOUND = object()
COMPARABLE = (list, dict, set, deque, bytearray)


def _has_attributes(value: Any) -> bool:
    return any("__dict__" in vars(kind) for kind in type(value).__mro__)


def _bound_to(holder: Any, name: str) -> Any:
    if name == "cell_contents":
        with contextlib.suppress(ValueError):
            return holder.cell_contents
        return UNBOUND
    return vars(holder).get(name, UNBOUND)


def _refill(value: Any, old: Any) -> None:
    if isinstance(value, (dict, set)):
        value.clear()
        value.update(old)
    elif isinstance(value, deque):
        value.clear()
        value.extend(old)
    else:
        # This restores a list or an array. It fails for an instance of a user's class, which is
        # harmless: the lists and dicts inside that instance are restored separately.
        with contextlib.suppress(Exception):
            value[:] = old


def _contents(value: Any) -> bytes | None:
    """The bytes of an `array` or of numpy's arrays. `None` for an instance of a user's class."""
    with contextlib.suppress(TypeError, ValueError):
        return memoryview(value).tobytes()
    return None


class Snapshot:
    """A copy of the values of `names` within `reach`, and of the contents of `objects`."""

    def __init__(self, reach: Reach, names: set[str], objects: list[Any]) -> None:
        holders = [x for x in reach.objects.values() if names and _has_attributes(x)]
        places = [(holder, name) for holder in loading.modules() + holders for name in names]
        for function in reach.functions:
            cells = cells_of(function).items()
            places += [(cell, "cell_contents") for name, cell in cells if name in names]
        self.bindings = [(holder, name, _bound_to(holder, name)) for holder, name in places]
        self.objects = [value for value in objects if isinstance(value, COMPARABLE)]
        self.copies = list(map(copy.copy, self.objects))
        self.arrays = [(x, copy.copy(x)) for x in objects if not isinstance(x, COMPARABLE)]

    def _rebound(self) -> list[tuple[Any, str, Any]]:
        return [(x, name, old) for x, name, old in self.bindings if _bound_to(x, name) is not old]

    def has_changed(self) -> bool:
        has_other_array = any(_contents(x) != _contents(old) for x, old in self.arrays)
        return bool(self._rebound()) or self.objects != self.copies or has_other_array

    def restore(self) -> None:
        for holder, name, old in self._rebound():
            if old is UNBOUND:
                delattr(holder, name)
            else:
                setattr(holder, name, old)
        changed = compress(zip(self.objects, self.copies), map(ne, self.objects, self.copies))
        for value, old in [*changed, *self.arrays]:
            _refill(value, old)


class ModuleState:
    """Which globals the file's functions change, and which functions read those changes.

    `searching` are the functions that run before or around a search, such as `start` and `output`.
    `others` never lead to one, such as `guess` and `valid`.
    """

    def __init__(self, moves: Any, searching: list[Any], others: list[Any]) -> None:
        self.of_moves, self._of_search = Reach(moves), Reach(moves, *searching)
        self._everything = Reach(moves, *searching, *others)
        self.by_moves = Changes(self.of_moves.functions)
        self.by_searching = Changes(Reach(*searching).functions)
        # Leave out helpers that `moves` calls too. Their changes, such as to a memo, are in
        # `by_moves`.
        outside: list[FunctionType] = Reach(*others).functions
        self.by_others = Changes(f for f in outside if id(f) not in self.of_moves.objects)
        beside_moves = self.by_searching, self.by_others

        self.shares_tables = not any(changes.affect(self.of_moves) for changes in beside_moves)
        self.moves_has_memory = self.by_moves.affect(self.of_moves)
        self.lasts_one_case = not self.shares_tables or (
            self.by_searching.affect(self._everything) or self.by_others.affect(self._of_search)
        )
        # The names and objects that may change after loading, and so cannot be treated as
        # constants.
        self.variables = self.by_moves.names | self.by_searching.names | self.by_others.names
        if any(changes.is_indirect for changes in (self.by_moves, *beside_moves)):
            self.variables |= self._everything.names
        self.unsettled = {**self.by_searching.objects, **self.by_others.objects}

        self._loaded: Snapshot | None = None
        self._caches: list[Any] = []
        self._rules: Any = UNBOUND
        if self.lasts_one_case or self.moves_has_memory:
            self._remember()

    def _remember(self) -> None:
        # Restore only what search can see. A table that only `guess` uses may last between cases.
        objects = {**self.unsettled, **self.by_moves.objects}
        searched = [value for key, value in objects.items() if key in self._of_search.objects]
        self._loaded = Snapshot(self._everything, self.variables & self._of_search.names, searched)
        changes = self.by_moves, self.by_searching, self.by_others
        for value in filter(is_cache, self._everything.objects.values()):
            if any(change.affect(Reach(value)) for change in changes):
                self._caches.append(value)

    def begin_case(self, rules: Any) -> None:
        """Restores the globals before a case. `rules` are the values of the fields that `moves`
        depends on. If only `moves` changes globals, as with a memo, and `rules` are the same as in
        the last case, nothing is restored."""
        if self._loaded and (self.lasts_one_case or rules != self._rules):
            self._rules = rules
            self._loaded.restore()
            for cache in self._caches:
                cache.cache_clear()

    def watch(self) -> Snapshot:
        """A snapshot of what `moves` reads and a function such as `output` may change."""
        seen, changes = self.of_moves, self.by_searching
        objects = [value for key, value in changes.objects.items() if key in seen.objects]
        return Snapshot(seen, changes.names & seen.names, objects)
