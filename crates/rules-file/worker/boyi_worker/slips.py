"""Warnings about Python that is legal in a rules file but probably a mistake, such as `10^9`."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import Any

import boyi


def _is_call_of(node: ast.AST, *names: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names


def _in_statement(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, ast.Expr) and _is_call_of(statement.value, "line", "tests"):
        for node in ast.walk(statement):
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitXor):
                yield f"line {node.lineno} has `^` in a limit, which is xor; a power is `**`."
    if isinstance(statement, ast.FunctionDef) and statement.name == "valid":
        if not any(isinstance(node, ast.Return) for node in ast.walk(statement)):
            yield f"`valid` on line {statement.lineno} has no `return`, so it refuses every case."


def _replaced(tree: ast.Module) -> Iterator[str]:
    defined: list[ast.FunctionDef | ast.ClassDef] = []
    for statement in tree.body:
        if (
            isinstance(statement, (ast.FunctionDef, ast.ClassDef))
            and statement.name in boyi.__all__
        ):
            defined.append(statement)
        if isinstance(statement, ast.ImportFrom) and ast.unparse(statement) == "from boyi import *":
            for own in defined:
                yield f"`from boyi import *` replaces the `{own.name}` of line {own.lineno}."


def find(tree: ast.Module, namespace: dict[str, Any]) -> list[str]:
    """A warning for each likely mistake in the rules file."""
    slips = [slip for statement in tree.body for slip in _in_statement(statement)]
    slips += _replaced(tree)
    for name, value in namespace.items():
        is_setting = isinstance(value, (bool, str)) and bool(value)
        if "play" not in namespace and name.lower() in ("play", "misere") and is_setting:
            slips.append(f'boyi does not read `{name}`; misere play is play = "misere".')
    if (
        isinstance(namespace.get("ignore_case"), (int, str))
        and type(namespace["ignore_case"]) is not bool
    ):
        slips.append("boyi reads `ignore_case` only if it is True or False.")
    return slips
