"""The declared input format as plain data, and the values of its fields in both directions."""

from __future__ import annotations

import ast
from decimal import Decimal
from typing import Any

import boyi
from boyi_worker.errors import RulesError, brief

OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
}
ALLOWED = "integers, earlier fields, i, + - * // % **, min, max and abs"
LARGEST = 10**36


def integer(value: Any) -> int:
    """An integer, which may be written like `1e9`."""
    if isinstance(value, float) and value.is_integer():
        value = int(Decimal(repr(value)))
    if not isinstance(value, int):
        raise RulesError(f"{brief(value)} is not an integer")
    if abs(value) > LARGEST:
        raise RulesError(f"{brief(value)} is beyond the limit of 10**36")
    return int(value)


def _tree(node: ast.AST, text: str) -> Any:
    if isinstance(node, ast.Constant):
        return {"number": str(integer(node.value))}
    if isinstance(node, ast.Name):
        return {"name": node.id}
    if isinstance(node, ast.BinOp) and type(node.op) in OPERATORS:
        sides = _tree(node.left, text), _tree(node.right, text)
        return {"binary": [OPERATORS[type(node.op)], *sides]}
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, (ast.USub, ast.UAdd)):
        sign = "-" if isinstance(node.op, ast.USub) else "+"
        return {"binary": [sign, {"number": "0"}, _tree(node.operand, text)]}
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and not node.keywords:
        name, arguments = node.func.id, [_tree(argument, text) for argument in node.args]
        if name == "abs" and len(arguments) == 1:
            negated = {"binary": ["-", {"number": "0"}, arguments[0]]}
            return {"binary": ["max", arguments[0], negated]}
        if name in ("min", "max") and len(arguments) >= 2:
            tree = arguments[0]
            for argument in arguments[1:]:
                tree = {"binary": [name, tree, argument]}
            return tree
    raise RulesError(f"in {text!r}, `{ast.unparse(node)}` is not allowed; use {ALLOWED}")


def expression(bound: Any) -> Any:
    if not isinstance(bound, str):
        return {"number": str(integer(bound))}
    try:
        return _tree(ast.parse(bound.strip(), mode="eval").body, bound)
    except SyntaxError:
        raise RulesError(f"{bound!r} is not an expression of {ALLOWED}") from None


def _kind(kind: Any) -> Any:
    if isinstance(kind, (boyi.Int, boyi.Ints)):
        bounds = {key: expression(getattr(kind, key)) for key in ("lo", "hi", "step")}
        if isinstance(kind, boyi.Int):
            return {"int": bounds}
        has = None if kind.has is None else expression(kind.has)
        order = {"distinct": bool(kind.distinct), "sorted": bool(kind.sorted)}
        return {"ints": {"len": expression(kind.len), "has": has, **bounds, **order}}
    if isinstance(kind, boyi.Str):
        lengths = kind.len if isinstance(kind.len, (tuple, list)) else (kind.len, kind.len)
        if len(lengths) != 2:
            raise RulesError("the length must be one bound, or (lo, hi)")
        alphabet, has = "".join(kind.alphabet), "" if kind.has is None else str(kind.has)
        return {
            "str": {"lengths": list(map(expression, lengths)), "alphabet": alphabet, "has": has}
        }
    if isinstance(kind, boyi.Rows):
        return {"rows": {"count": expression(kind.count), "fields": fields(kind.fields)}}
    if isinstance(kind, boyi.Tree):
        return {"tree": expression(kind.n)}
    raise RulesError(f"must be an Int, Ints, Str, Rows or Tree, not {brief(kind)}")


def fields(declared: dict[str, Any]) -> list[Any]:
    described = []
    for name, kind in declared.items():
        place = getattr(kind, "_place", None)
        try:
            described.append({"name": name, "kind": _kind(kind), "place": place})
        except (RulesError, TypeError) as error:
            raise RulesError(f"field {name}: {error}", place) from None
    return described


def tests() -> Any:
    if not boyi._tests:
        return None
    declared = boyi._tests[0]
    try:
        sums = [[name[4:], str(integer(cap))] for name, cap in declared["sums"].items()]
        return {**declared, "max": max(0, min(integer(declared["max"]), 2**31)), "sums": sums}
    except RulesError as error:
        raise RulesError(f"tests(): {error}", declared["place"]) from None


def from_wire(kind: Any, value: Any) -> Any:
    """A field's value as the rules see it."""
    if isinstance(kind, boyi.Ints):
        return tuple(value)
    if isinstance(kind, boyi.Rows):
        kinds = list(kind.fields.values())
        if len(kinds) == 1:
            return tuple(from_wire(kinds[0], row[0]) for row in value)
        return tuple(tuple(map(from_wire, kinds, row)) for row in value)
    if isinstance(kind, boyi.Tree):
        neighbours: list[list[int]] = [[] for _ in range(len(value) + 2)]
        for u, v in value:
            neighbours[u].append(v)
            neighbours[v].append(u)
        return tuple(map(tuple, neighbours))
    return value


def to_wire(kind: Any, value: Any) -> Any:
    """A value from the rules as the Rust side reads it. A tree may also be a list of edges."""
    if isinstance(kind, boyi.Int):
        return {"int": str(integer(value))}
    if isinstance(kind, boyi.Ints):
        return {"ints": [str(integer(x)) for x in value]}
    if isinstance(kind, boyi.Str):
        return {"str": "".join(value)}
    if isinstance(kind, boyi.Rows):
        kinds = list(kind.fields.values())
        rows = [[row] if len(kinds) == 1 else list(row) for row in value]
        if any(len(row) != len(kinds) for row in rows):
            raise RulesError(f"each row holds {len(kinds)} values")
        return {"rows": [list(map(to_wire, kinds, row)) for row in rows]}
    edges = list(value)
    if edges and not edges[0]:
        edges = [(u, v) for u, near in enumerate(edges) for v in near if u < v]
    return {"tree": [[max(0, min(integer(x), 2**31)) for x in (u, v)] for u, v in edges]}
