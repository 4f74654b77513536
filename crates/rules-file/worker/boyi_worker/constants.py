"""Finds and replaces the integer constants in the rules. `10**5 + 3` counts as one constant."""

from __future__ import annotations

import ast
import operator
from collections.abc import Iterator
from typing import Any, Callable

from boyi_worker import loading
from boyi_worker.declarations import LARGEST
from boyi_worker.reach import attributes, outer_values
from boyi_worker.rules import Rules

OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.USub: operator.neg,
}
# From a table with more items, such as a sieve, only the length, minimum and maximum are taken.
MOST_ITEMS = 64


def _whole(value: Any) -> int | None:
    is_whole = type(value) is int or (type(value) is float and value.is_integer())
    return int(value) if is_whole and abs(value) <= LARGEST else None


def _folded(node: ast.AST, names: dict[str, Any]) -> int | None:
    """The integer that `node` always gives, if there is one."""
    if isinstance(node, (ast.Constant, ast.Name)):
        return _whole(node.value if isinstance(node, ast.Constant) else names.get(node.id))
    if not isinstance(node, (ast.BinOp, ast.UnaryOp)) or type(node.op) not in OPERATORS:
        return None
    sides = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.operand]
    operands = [x for side in sides if (x := _folded(side, names)) is not None]
    if len(operands) < len(sides):
        return None
    if isinstance(node.op, (ast.Pow, ast.LShift)) and operands[1] > 128:
        return None
    try:
        return _whole(OPERATORS[type(node.op)](*operands))
    except (ArithmeticError, ValueError):
        return None


def _largest_folded(node: ast.AST, names: dict[str, Any]) -> Iterator[tuple[ast.AST, int]]:
    """The constant expressions below `node` that are no part of a larger one."""
    for child in ast.iter_child_nodes(node):
        if isinstance(getattr(child, "ctx", None), ast.Store) and isinstance(child, ast.Name):
            continue
        value = _folded(child, names)
        if value is None:
            yield from _largest_folded(child, names)
        else:
            yield child, value


def _in_functions(rules: Rules) -> Iterator[tuple[ast.AST, int]]:
    for function in rules.of_answer.functions:
        for definition in loading.definitions(function):
            nodes = list(ast.walk(definition))
            bound = [n.arg for n in nodes if isinstance(n, ast.arg)]
            bound += [n.id for n in nodes if isinstance(n, ast.Name) and type(n.ctx) is ast.Store]
            unknown = rules.state.variables.union(bound)
            names = {name: x for name, x in outer_values(function) if name not in unknown}
            for node in nodes:
                # A variable that is bound once, as in `limit = 1000`, is as good as a constant.
                if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
                    if bound.count(node.targets[0].id) == 1:
                        names[node.targets[0].id] = _folded(node.value, names)
            yield from _largest_folded(definition, names)


def _in_object(value: Any) -> list[Any]:
    if isinstance(value, range):
        return [value.start, value.stop, value.step]
    if isinstance(value, (list, tuple, set, frozenset, dict, bytearray)):
        items = [*value, *value.values()] if isinstance(value, dict) else value
        if len(value) <= MOST_ITEMS:
            return list(items)
        numbers = [item for item in items if type(item) is int]
        return [len(value), min(numbers, default=0), max(numbers, default=0)]
    return attributes(value) if loading.is_users(value) and not callable(value) else []


def of_rules(rules: Rules) -> list[str]:
    reach = rules.of_answer
    found: list[Any] = [value for _, value in _in_functions(rules)]
    named = [value for function in reach.functions for _, value in outer_values(function)]
    found += named
    for value in *reach.objects.values(), *named:
        found += vars(value).values() if isinstance(value, type) and loading.is_users(value) else ()
        found += _in_object(value)
    return [str(x) for x in sorted({x for x in map(_whole, found) if x is not None})]


def replaced(rules: Rules, new: dict[int, int]) -> str:
    """The file with other integers in its rules, and the same limits on its input."""
    tree = loading.tree(rules.path)
    found = list(_in_functions(rules))
    for statement in tree.body:
        # Leave `N = 100` as it is, since a limit of the input may use `N`. It is replaced where the
        # rules use it.
        if isinstance(statement, ast.Assign) and _folded(statement.value, rules.namespace) is None:
            found += _largest_folded(statement, rules.namespace)
    numbers = {node: new[value] for node, value in found if value in new}

    def copied(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(copied, node))
        if not isinstance(node, ast.AST):
            return node
        if node in numbers:
            return ast.parse(str(numbers[node]), mode="eval").body
        fields = {name: copied(value) for name, value in ast.iter_fields(node)}
        return ast.copy_location(type(node)(**fields), node)

    return ast.unparse(copied(tree))
