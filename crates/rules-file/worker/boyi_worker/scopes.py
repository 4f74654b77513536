"""Which variable or object a name stands for, at one place in a function."""

from __future__ import annotations

import ast
import builtins
import sys
import types
from typing import Any

from boyi_worker import resolving
from boyi_worker.resolving import Unsupported

Node = dict[str, Any]
MISSING = object()


class Scope:
    """The names of one function. `owner` is the top-level function that contains it, or itself.

    `variables` are the globals that some function assigns, which cannot be treated as constants.
    """

    def __init__(
        self, owner: types.FunctionType, variables: set[str], parent: Scope | None
    ) -> None:
        self.owner, self.variables, self.parent = owner, variables, parent
        self.locals: list[str] = []
        # The function's own variables, then those of each comprehension that is open.
        self.blocks: list[dict[str, int]] = [{}]
        self.imported: dict[str, Any] = {}
        self.declared_global: set[str] = set()

    def declare(self, name: str) -> None:
        if name not in self.blocks[-1]:
            self.blocks[-1][name] = len(self.locals)
            self.locals.append(name)

    def leading_imports(self, body: list[ast.stmt]) -> list[ast.stmt]:
        """Binds the imports of supported libraries at the top of a function, and returns them."""
        taken: list[ast.stmt] = []
        for node in body:
            if isinstance(node, ast.Import) and all(
                alias.name in resolving.LIBRARIES for alias in node.names
            ):
                found: dict[str, Any] = {a.asname or a.name: __import__(a.name) for a in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module in resolving.LIBRARIES:
                module = __import__(str(node.module))
                found = {a.asname or a.name: getattr(module, a.name, MISSING) for a in node.names}
                if node.level or any(value is MISSING for value in found.values()):
                    break
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                continue
            else:
                break
            self.imported.update(found)
            taken.append(node)
        return taken

    def declare_variables(self, nodes: list[ast.AST]) -> None:
        outer: set[str] = set()
        bound: list[str] = []
        for node in reversed(nodes):
            if isinstance(node, ast.Global):
                self.declared_global.update(node.names)
            elif isinstance(node, ast.Nonlocal):
                outer.update(node.names)
            elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
                bound.append(node.id)
            elif isinstance(node, (ast.Import, ast.ImportFrom)):
                bound += [(alias.asname or alias.name).split(".")[0] for alias in node.names]
            elif not isinstance(node, ast.alias):
                # Other nodes that bind a name: `def`, `class`, `except ... as`, `match` patterns.
                names = getattr(node, "name", None), getattr(node, "rest", None)
                bound += [name for name in names if isinstance(name, str)]
        for name in bound:
            if name not in outer and name not in self.declared_global:
                self.declare(name)
        if any(name in self.blocks[0] for name in self.imported):
            raise Unsupported("an imported name that is also a variable")

    def variable(self, name: str) -> Node | None:
        scope: Scope | None = self
        levels = 0
        while scope:
            for block in reversed(scope.blocks):
                if name in block:
                    return {"Outer": [levels, block[name]]} if levels else {"Local": block[name]}
            if name in scope.imported or name in scope.declared_global:
                break
            scope, levels = scope.parent, levels + 1
        return None

    def existing(self, node: ast.expr) -> Any:
        """The value of a global such as `N`, or of a module's member such as `math.gcd`. `MISSING`
        if `node` is a local variable or any other expression."""
        if isinstance(node, ast.Attribute):
            module = self.existing(node.value)
            may_vary = module is sys and node.attr != "maxsize"
            is_module = type(module) is types.ModuleType and not may_vary
            if is_module and node.attr in self.variables:
                raise Unsupported(f"the global variable `{node.attr}`")
            return self.member(vars(module), node.attr) if is_module else MISSING
        if not isinstance(node, ast.Name) or self.variable(node.id):
            return MISSING
        name = node.id
        scope: Scope | None = self
        while scope and name not in scope.declared_global:
            if name in scope.imported:
                return scope.imported[name]
            scope = scope.parent
        if name in self.variables:
            raise Unsupported(f"the global variable `{name}`")
        cells = dict(zip(self.owner.__code__.co_freevars, self.owner.__closure__ or ()))
        if name in cells and not scope:
            try:
                return cells[name].cell_contents
            except ValueError:
                raise Unsupported(f"the undefined name `{name}`") from None
        namespace = self.owner.__globals__
        return self.member(namespace if name in namespace else vars(builtins), name)

    def member(self, namespace: dict[str, Any], name: str) -> Any:
        if name not in namespace:
            raise Unsupported(f"the undefined name `{name}`")
        return namespace[name]
