"""Runs the text of a rules file, and of the modules beside it."""

from __future__ import annotations

import os
import re
import sys
import types
from importlib import machinery, util
from typing import Any

import boyi
from boyi_worker import caches
from boyi_worker.errors import RulesError
from boyi_worker.generators import compile_noted

# A file may have a `sample` of its own above `from boyi import *`, such as that of `random`.
# These names give way to it, since they are younger than the format.
GIVING_WAY = frozenset(["Graph", "Grid", "Move", "Parents", "checker", "interactive", "sample"])
_EXPORTED = vars(boyi).pop("__all__")


# The text of the file, and of each module beside it that has been imported.
_texts: list[str] = []


def mentions(*names: str) -> bool:
    """Whether the user's code has one of these names anywhere."""
    return any(re.search(rf"\b({'|'.join(names)})\b", text) for text in _texts)


def _attribute_of_boyi(name: str) -> list[str]:
    if name != "__all__":
        raise AttributeError(f"module 'boyi' has no attribute {name!r}")
    taken = GIVING_WAY.intersection(sys._getframe(1).f_globals)
    return [exported for exported in _EXPORTED if exported not in taken]


vars(boyi)["__getattr__"] = _attribute_of_boyi


def decode(source: bytes, path: str) -> str:
    try:
        return util.decode_source(source)
    except (SyntaxError, UnicodeDecodeError) as error:
        advice = "save the file as UTF-8, or name its encoding in a line such as `# coding: gbk`"
        if not isinstance(error, UnicodeDecodeError):
            raise RulesError(f"{error}; {advice}") from None
        place = (path, source.count(b"\n", 0, error.start) + 1)
        problem = f"byte 0x{source[error.start]:02x} is not {error.encoding.upper()}"
        raise RulesError(f"{problem}; {advice}", place) from None


class _NeighbourLoader(machinery.SourceFileLoader):
    def get_code(self, fullname: str) -> types.CodeType:
        _texts.append(decode(self.get_data(self.path), self.path))
        return compile_noted(_texts[-1], self.path)


def run(source: str, path: str) -> dict[str, Any]:
    """The names that the file defines."""
    folder = os.path.dirname(os.path.abspath(path))
    find = machinery.FileFinder.path_hook(
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (_NeighbourLoader, machinery.SOURCE_SUFFIXES),
        (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
    )
    # Python's own library may lie below the folder, as in a virtual environment.
    libraries = tuple(os.path.join(entry, "") for entry in sys.path if entry != folder)

    def find_neighbours(entry: str) -> Any:
        below = os.path.join(entry, "")
        if not below.startswith(os.path.join(folder, "")) or below.startswith(libraries):
            raise ImportError
        return find(entry)

    sys.path_hooks.insert(0, find_neighbours)
    sys.path.append(folder)
    caches.install()
    module = sys.modules["__rules__"] = types.ModuleType("__rules__")
    module.__file__ = path
    _texts.append(source)
    exec(compile_noted(source, path), vars(module))
    return vars(module)
