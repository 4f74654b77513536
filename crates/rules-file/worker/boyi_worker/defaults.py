"""Rewrites an inner function with computed defaults, since the tree has only constant ones.

`lambda x, i=i + 1: body` becomes a call of a function that holds those values:

(lambda held: (def (x, i=OMITTED): if i is OMITTED: i = held; return body))(i + 1)
"""

from __future__ import annotations

import ast
import copy
from typing import Any

from boyi_worker.loading import Definition

OMITTED: Any = ["omitted"]


def _literal(node: ast.expr) -> ast.Constant | None:
    if isinstance(node, ast.Constant):
        return node
    try:
        value = ast.literal_eval(node)
        hash(value)
    except (ValueError, TypeError):
        return None
    return ast.Constant(value)


def folded(default: ast.expr) -> ast.expr:
    """Turns a literal default value, such as `-1` or `(0, 1)`, into one `ast.Constant`."""
    return _literal(default) or default


def bound_early(node: Definition) -> ast.expr | None:
    """Rewrites an inner function such as `lambda i=i + 1: ...` as a call that computes its defaults
    and returns the function. `None` if all defaults are literals, which need no rewrite."""
    parameters = copy.copy(node.args)
    held: dict[str, ast.expr] = {}

    def default_of(parameter: ast.arg, default: Any) -> Any:
        if default is None or _literal(default):
            return default
        held[parameter.arg] = default
        return ast.Constant(OMITTED)

    by_position = [*parameters.posonlyargs, *parameters.args]
    last = by_position[len(by_position) - len(parameters.defaults) :]
    parameters.defaults = list(map(default_of, last, parameters.defaults))
    parameters.kw_defaults = list(map(default_of, parameters.kwonlyargs, parameters.kw_defaults))
    if not held:
        return None

    # The names made below, such as "held i", contain a space, so they cannot clash with the user's.
    template: Any = ast.parse("(lambda: 0)()\ndef inner(): pass")
    call, inner = template.body[0].value, template.body[1]
    inner.name, inner.args = f"{getattr(node, 'name', '<lambda>')} ", parameters
    inner.decorator_list = getattr(node, "decorator_list", [])
    inner.body = [
        ast.If(
            ast.Compare(ast.Name(name, ast.Load()), [ast.Is()], [ast.Constant(OMITTED)]),
            [ast.Assign([ast.Name(name, ast.Store())], ast.Name(f"held {name}", ast.Load()))],
            [],
        )
        for name in held
    ]
    call.func.body, call.func.args.args = inner, [ast.arg(f"held {name}") for name in held]
    for part in call, call.func, inner, *(x for line in inner.body for x in ast.walk(line)):
        ast.copy_location(part, node)
    inner.body += (
        [ast.Return(node.body, lineno=node.lineno)] if isinstance(node, ast.Lambda) else node.body
    )
    call.args = list(held.values())
    return call  # type: ignore[no-any-return]
