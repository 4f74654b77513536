"""Runs the text of a rules file, and of the modules beside it."""

from __future__ import annotations

import ast
import contextlib
import functools
import os
import sys
import types
from importlib import import_module, machinery, util
from typing import Any, Union

from boyi_worker import caches
from boyi_worker.errors import RulesError
from boyi_worker.generators import compile_noted

Definition = Union[ast.FunctionDef, ast.Lambda]

# By its path, the text of the file, and of each module beside it that has been imported.
texts: dict[str, str] = {}
_module_names = ["__rules__"]


def modules() -> list[types.ModuleType]:
    """The rules file and the modules beside it that have been imported."""
    return [sys.modules[name] for name in _module_names if name in sys.modules]


def is_users(value: Any) -> bool:
    """Whether `value` is a function or class that the user's code defines, or such an instance."""
    if isinstance(value, types.FunctionType):
        return value.__code__.co_filename in texts
    return (value if isinstance(value, type) else type(value)).__module__ in _module_names


@functools.cache
def tree(path: str) -> ast.Module:
    return ast.parse(texts[path])


@functools.cache
def _definitions_in(path: str) -> dict[tuple[int, str], list[Definition]]:
    found: dict[tuple[int, str], list[Definition]] = {}
    for node in ast.walk(tree(path)):
        if isinstance(node, ast.FunctionDef):
            first_line = min([node.lineno, *(part.lineno for part in node.decorator_list)])
            found.setdefault((first_line, node.name), []).append(node)
        elif isinstance(node, ast.Lambda):
            found.setdefault((node.lineno, "<lambda>"), []).append(node)
    return found


def definitions(function: types.FunctionType) -> list[Definition]:
    """The AST nodes that may define `function`. There are several if lambdas share its line."""
    code = function.__code__
    in_file = _definitions_in(code.co_filename) if code.co_filename in texts else {}
    return in_file.get((code.co_firstlineno, code.co_name), [])


def import_neighbours(function: types.FunctionType) -> list[types.ModuleType]:
    """The modules that a function imports when it runs. Those beside the file are loaded now."""
    names = []
    for node in (node for definition in definitions(function) for node in ast.walk(definition)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.append(node.module)
    folder = os.path.dirname(os.path.abspath(function.__code__.co_filename))
    for name in names:
        path = os.path.join(folder, *name.split("."))
        if os.path.isdir(path) or os.path.isfile(path + ".py"):
            # Ignore a failed import. It will fail again when the function runs, and be reported.
            with contextlib.suppress(Exception):
                import_module(name)
    return [sys.modules[name] for name in names if name in sys.modules]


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
        texts[self.path] = decode(self.get_data(self.path), self.path)
        _module_names.append(fullname)
        return compile_noted(texts[self.path], self.path)


def run(source: str, path: str) -> dict[str, Any]:
    """Runs the rules file as a module, and returns its globals."""
    folder = os.path.dirname(os.path.abspath(path))
    find = machinery.FileFinder.path_hook(
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (_NeighbourLoader, machinery.SOURCE_SUFFIXES),
        (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
    )
    # Modules below the rules file's folder count as the user's code, except those on `sys.path`
    # already: a virtual environment may lie in that folder.
    libraries = tuple(os.path.join(entry, "") for entry in sys.path if entry != folder)

    def find_neighbours(entry: str) -> Any:
        below = os.path.join(entry, "")
        if not below.startswith(os.path.join(folder, "")) or below.startswith(libraries):
            raise ImportError
        return find(entry)

    sys.path_hooks.insert(0, find_neighbours)
    sys.path.append(folder)
    caches.install(is_users)
    module = sys.modules["__rules__"] = types.ModuleType("__rules__")
    module.__file__ = path
    texts[path] = source
    exec(compile_noted(source, path), vars(module))
    return vars(module)
