"""Makes sure that a value which a generator returns is either used or reported as an error.

Python drops such a value unless `yield from` or `StopIteration` takes it, so a `return WIN` in a
generator would be silently lost. So the user's code is compiled with a hook, called a note, at
each such `return`, and another wherever the value is taken.
"""

from __future__ import annotations

import ast
import builtins
import functools
import sys
from collections.abc import Generator, Iterator
from types import CodeType, GeneratorType
from typing import Any, Callable
from weakref import WeakKeyDictionary

from boyi import Again, Gain, Move, Sum, _Ending
from boyi_worker.errors import RulesError, brief
from boyi_worker.positions import checked_moves, flat_parts, freeze

# A value that a generator has returned and no code has used yet, with the place of its `return`.
_unused: list[tuple[Any, tuple[str, int]]] = []
_any_generator_returns = False


def any_returns() -> bool:
    return _any_generator_returns


def refuse_unused() -> None:
    if _unused:
        value, place = _unused.pop()
        raise RulesError(
            f"a generator returns {brief(value)}, and nothing uses that value. Yield each move; to "
            "hand on an ending from a helper, write `return (yield from helper(...))`",
            place,
        )


def _returned(value: Any) -> Any:
    # Ignore `return []`: like a plain `return`, it loses nothing if it is dropped.
    if value is not None and not (isinstance(value, (list, tuple, set)) and not value):
        refuse_unused()
        caller = sys._getframe(1)
        _unused.append((value, (caller.f_code.co_filename, caller.f_lineno)))
    return value


def _taken(value: Any) -> Any:
    if _unused and _unused[-1][0] is value:
        _unused.pop()
    return value


def _taking(generator: Any) -> Generator[Any, Any, Any]:
    return _taken((yield from generator))


def _caught(error: BaseException) -> None:
    if isinstance(error, StopIteration):
        _taken(error.value)


vars(builtins).update(__boyi_returned__=_returned, __boyi_taking__=_taking, __boyi_caught__=_caught)


def _note(name: str, argument: ast.expr, place: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), [argument], []), place)


def _own_nodes(function: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a function, without those of the functions inside it."""
    waiting = list(ast.iter_child_nodes(function))
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)):
            waiting += ast.iter_child_nodes(node)


def _add_notes(function: ast.FunctionDef) -> None:
    global _any_generator_returns
    nodes = list(_own_nodes(function))
    is_generator = any(isinstance(node, (ast.Yield, ast.YieldFrom)) for node in nodes)
    dropped = {node.value for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Return) and node.value and is_generator:
            node.value = _note("__boyi_returned__", node.value, node)
            _any_generator_returns = True
        elif isinstance(node, ast.YieldFrom) and node not in dropped:
            node.value = _note("__boyi_taking__", node.value, node)


def compile_noted(source: str, path: str) -> CodeType:
    """Compiles a user's module, with hooks that track whether a generator's result is used."""
    tree = ast.parse(source, path)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.FunctionDef):
            _add_notes(node)
        elif isinstance(node, ast.ExceptHandler) and node.name:
            call = _note("__boyi_caught__", ast.Name(node.name, ast.Load()), node)
            node.body.insert(0, ast.copy_location(ast.Expr(call), node))
    return compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)


def _from_second(first: Any, generator: Generator[Any, Any, Any]) -> Iterator[Any]:
    yield first
    value = yield from generator
    if isinstance(value, _Ending):
        raise RulesError(
            f"`moves` yields moves and then returns {value}. An ending that is returned means that "
            f"the game is over, so it comes before any move; for a move, write `yield {value}`",
            _unused[-1][1] if _unused else None,
        )
    if _taken(value) is not None:
        yield from checked_moves(value)


def using_returned(moves: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps `moves` so that, even as a generator, it can `return WIN` or return a list of moves."""
    if not _any_generator_returns:
        return moves

    @functools.wraps(moves)
    def listed(*given: Any, **named: Any) -> Any:
        result = moves(*given, **named)
        if not isinstance(result, GeneratorType):
            return result
        try:
            return _from_second(next(result), result)
        except StopIteration as stop:
            return () if stop.value is None else _taken(stop.value)

    return listed


def _frozen(move: Any) -> Any:
    if isinstance(move, Move):
        return Move(move.words, _frozen(move.move))
    if isinstance(move, Gain):
        return Gain(move.points, _frozen(move.position))
    if isinstance(move, Again):
        return Again(_frozen(move.position))
    if isinstance(move, Sum):
        return Sum(flat_parts(move))
    return move if isinstance(move, _Ending) else freeze(move)


def run_to_the_end(moves: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps a `moves` that changes a global, so that its generator is run to the end at once.

    Otherwise search would expand other positions while the generator is paused half way through
    a change. The moves are kept too, or a memo that holds the generator would give none the
    second time.
    """
    known: WeakKeyDictionary[Any, list[Any]] = WeakKeyDictionary()

    @functools.wraps(moves)
    def listed(*given: Any, **named: Any) -> Any:
        result = moves(*given, **named)
        if not isinstance(result, GeneratorType):
            return result
        if result not in known:
            known[result] = list(map(_frozen, result))
        return known[result]

    return listed
