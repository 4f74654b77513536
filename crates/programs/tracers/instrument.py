"""Rewrites a program so that it tells `recorder.py` of each statement and each comparison.

Arguments: the program's file, and the text of the recorder. It prints JSON: the new source, and
for each site its function and its lines.
"""

from __future__ import annotations

import ast
import json
import sys

ORDERINGS = (ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE)


class Instrumenter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.sites: list[dict[str, object]] = []
        # The line on which the function that is being read starts; 0 outside any.
        self.function = 0

    def new_site(self, lines: list[int]) -> int:
        self.sites.append({"function": self.function, "lines": lines})
        return len(self.sites) - 1

    def visit(self, node: ast.AST) -> object:
        if not isinstance(node, ast.stmt):
            return super().visit(node)
        probe = ast.parse(f"_boyi_reached[{self.new_site([node.lineno])}] = 1").body[0]
        return [probe, super().visit(node)]

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        # Numba could not compile the probes.
        if not any("jit" in ast.unparse(decorator) for decorator in node.decorator_list):
            outer, self.function = self.function, node.lineno
            self.generic_visit(node)
            self.function = outer
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        """`a < b` becomes `before(site, a) < after(site, b)`, evaluated in the same order."""
        self.generic_visit(node)
        operands = [node.left, *node.comparators]
        for index, operator in enumerate(node.ops):
            if isinstance(operator, ORDERINGS):
                site = self.new_site([])
                operands[index] = passed_through("_boyi_before", site, operands[index])
                operands[index + 1] = passed_through("_boyi_after", site, operands[index + 1])
        node.left, *node.comparators = operands
        return node


def passed_through(function: str, site: int, operand: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(function, ast.Load()), [ast.Constant(site), operand], [])


def is_future_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


def main(path: str, recorder: str) -> None:
    with open(path, encoding="utf-8") as file:
        tree = ast.parse(file.read())
    # `__future__` imports must come first, so drop them. The recorder imports `annotations`, the
    # only one that still has an effect.
    tree.body = [statement for statement in tree.body if not is_future_import(statement)]
    instrumenter = Instrumenter()
    instrumenter.visit(tree)
    json.dump({"source": recorder + ast.unparse(tree), "sites": instrumenter.sites}, sys.stdout)


main(*sys.argv[1:])
