"""Finds what a function may change beyond its own call: globals, attributes, and shared objects.

When in doubt it reports a change. That only costs speed, while a missed change could give a
wrong answer.
"""

from __future__ import annotations

import ast
import functools
import math
from collections.abc import Iterable
from types import BuiltinMethodType, FunctionType
from typing import Any, NamedTuple

from boyi_worker import loading
from boyi_worker.reach import SCALARS, Reach, names_in, objects_from, outer_values

# Methods that change their object, and functions that change their first argument.
METHODS = frozenset(
    "__delitem__ __iadd__ __setitem__ add append appendleft clear difference_update discard extend "
    "extendleft fill insert intersection_update move_to_end pop popitem popleft remove reverse "
    "rotate setdefault sort subtract symmetric_difference_update update".split()
)
FUNCTIONS = frozenset(
    "delitem heapify heappop heappush heappushpop heapreplace insort insort_left insort_right "
    "setitem shuffle".split()
)
# Functions that return a new object or a number, and keep no reference to their arguments.
COPYING = frozenset(
    "Counter abs all any bytearray defaultdict deque dict enumerate frozenset int len list max min "
    "reversed set sorted str sum tuple zip".split()
)
SETTERS = frozenset("__dict__ exec globals modules setattr vars".split())
CONSTRUCTORS = ("__init__", "__new__", "__post_init__")


def is_mutable(value: Any) -> bool:
    return isinstance(value, set) or hasattr(type(value), "__setitem__")


class Contents(NamedTuple):
    """The mutable objects within a value, the value itself included, by their `id`."""

    objects: dict[int, Any]
    # How many times the value must be indexed before the result is sure to hold nothing mutable:
    # 2 for a list of lists of numbers.
    depth: float


@functools.cache
def _contents_by_name(function: FunctionType) -> dict[str, Contents]:
    found: dict[str, list[Any]] = {}
    for name, value in outer_values(function):
        found.setdefault(name, []).append(value)
    contents = {}
    for name, values in found.items():
        key = tuple(map(id, values))
        if key not in _known_contents:
            inside = objects_from(values, through_code=False)
            objects = {id(x): x for x in inside if is_mutable(x)}
            _known_contents[key] = Contents(objects, _depth(values) if objects else 0)
        contents[name] = _known_contents[key]
    return {name: inside for name, inside in contents.items() if inside.objects}


_known_contents: dict[tuple[int, ...], Contents] = {}


def _depth(level: list[Any]) -> float:
    deepest = 0
    for depth in range(1, 6):
        if not all(isinstance(x, (list, tuple, set, frozenset, dict, bytearray)) for x in level):
            break
        deepest = depth if any(map(is_mutable, level)) else deepest
        items = (x.values() if isinstance(x, dict) else x for x in level)
        level = list({id(x): x for own in items for x in own if type(x) not in SCALARS}.values())
        if not level:
            return deepest
    return math.inf


def _called(node: ast.AST) -> str | None:
    """The `f` of `f(...)` or of `x.f(...)`."""
    function = node.func if isinstance(node, ast.Call) else None
    return getattr(function, "id", None) or getattr(function, "attr", None)


def _is_new(value: ast.AST) -> bool:
    """Whether the expression gives an object that nothing else refers to, or a number."""
    if isinstance(value, ast.Subscript):
        return isinstance(value.slice, ast.Slice)
    if isinstance(value, ast.Call):
        return _called(value) in COPYING - {"max", "min"} or _called(value) == "copy"
    others = ast.Name, ast.Attribute, ast.IfExp, ast.BoolOp, ast.NamedExpr, ast.Yield, ast.YieldFrom
    return not isinstance(value, others)


def _own_objects(nodes: list[ast.AST]) -> set[str]:
    """The local variables that only ever hold new objects, as after `q = list(p)`.

    Changing such an object affects nothing outside the call.
    """
    new, updated = set(), set()
    for node in nodes:
        if isinstance(node, ast.AugAssign):
            updated.add(node.target)
        elif isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value:
            for target in getattr(node, "targets", None) or [getattr(node, "target", None)]:
                pairs = zip(getattr(target, "elts", ()), getattr(node.value, "elts", ()))
                new |= {name for name, value in [(target, node.value), *pairs] if _is_new(value)}
    stores = [n for n in nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)]
    others = {name.id for name in stores if name not in new and name not in updated}
    others |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {name.id for name in stores if name in new} - others


def _changed_in_place(node: ast.AST, aliases: dict[str, str]) -> ast.AST | None:
    """The expression for the object that `node` changes, if it changes one."""
    if isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load):
        return node.value
    if isinstance(node, ast.Attribute) and node.attr in METHODS:
        return node.value
    if isinstance(node, ast.AugAssign):
        # `x += 1` cannot be a change to a list, but `x *= 2` can.
        is_number = isinstance(node.value, ast.Constant) and not isinstance(node.value.value, str)
        return None if is_number and not isinstance(node.op, ast.Mult) else node.target
    if isinstance(node, ast.Call) and node.args and (name := _called(node)):
        return node.args[0] if aliases.get(name, name) in FUNCTIONS else None
    return None


def _root(node: ast.AST) -> str:
    """The `grid` of `grid[i][j]`, `helper.grid[i]` or `grid.get(i)`."""
    while isinstance(node, (ast.Subscript, ast.Call)):
        node = (
            node.value
            if isinstance(node, ast.Subscript)
            else getattr(node.func, "value", node.func)
        )
    return getattr(node, "id", None) or getattr(node, "attr", "")


def _depths_read(nodes: list[ast.AST]) -> dict[ast.AST, float]:
    """For each expression, how many levels of indexing are applied before its value is used.

    In `x = grid[i][j]` that is twice for `grid`. Each node comes after its parent in `nodes`.
    """
    depths: dict[ast.AST, float] = {}
    for node in nodes:
        if isinstance(node, ast.Subscript):
            is_item = not isinstance(node.slice, ast.Slice)
            depths[node.value] = 1 + is_item * depths.get(node, 0)
        elif isinstance(node, ast.Starred):
            depths[node.value] = 1
        elif isinstance(node, (ast.For, ast.comprehension)):
            depths[node.iter] = 1 + isinstance(node.target, ast.Tuple)
        elif isinstance(node, ast.Compare):
            depths.update(dict.fromkeys([node.left, *node.comparators], math.inf))
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            depths[node.func.value] = 1
        elif isinstance(node, ast.Call) and _called(node) in COPYING and len(node.args) == 1:
            depths[node.args[0]] = math.inf if _called(node) == "len" else 1
    return depths


class Changes:
    """What a group of functions may change, assuming that each may pass objects to any other."""

    def __init__(self, functions: Iterable[FunctionType]) -> None:
        # The globals, attributes and variables of enclosing functions that may be assigned.
        self.names: set[str] = set()
        self.objects: dict[int, Any] = {}
        # Those of `objects` that are changed by name, as in `memo[key] = value`.
        self.named_objects: set[int] = set()
        # Whether a name may be bound without being spelled out, as by `setattr`.
        self.is_indirect = False
        # The global objects that may have an alias, as after `row = grid[i]` or `f(grid)`. Aliases
        # are not tracked, so any change such as `row[0] = 1` counts as a change to all of them.
        self._passed_on: dict[int, Any] = {}
        self._changes_an_alias = False
        for function in functions:
            self.is_indirect |= not SETTERS.isdisjoint(names_in(function.__code__))
            for definition in loading.definitions(function):
                self._read(function, list(ast.walk(definition)))
        if self._changes_an_alias:
            self.objects.update(self._passed_on)

    def _read(self, function: FunctionType, nodes: list[ast.AST]) -> None:
        outer = outer_values(function)
        declared = {name for n in nodes if isinstance(n, ast.Global) for name in n.names}
        declared |= set(function.__code__.co_freevars)
        parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
        own = _own_objects(nodes) - declared
        aliases = {name: x.__name__ for name, x in outer if isinstance(x, BuiltinMethodType)}
        contents, depths = _contents_by_name(function), _depths_read(nodes)
        for name, inside in contents.items():
            # A bound method such as `push = stack.append` changes its object.
            if aliases.get(name) in METHODS:
                self.objects.update(inside.objects)
        for node in nodes:
            name = getattr(node, "id", None) or getattr(node, "attr", "")
            if name and not isinstance(getattr(node, "ctx", None), ast.Load):
                is_attribute = isinstance(node, ast.Attribute)
                if name in declared or (is_attribute and function.__name__ not in CONSTRUCTORS):
                    self.names.add(name)
            elif name in contents and depths.get(node, 0) < contents[name].depth:
                self._passed_on.update(contents[name].objects)
            elif isinstance(node, (ast.FunctionDef, ast.ClassDef)) and node is not nodes[0]:
                self.names.update({node.name} & declared)
            changed = _changed_in_place(node, aliases)
            variable = getattr(changed, "id", "")
            if changed is None or variable in own:
                continue
            if variable in contents:
                self.named_objects.update(id(x) for name, x in outer if name == variable)
            root = _root(changed)
            self.objects.update(contents[root].objects if root in contents else {})
            # A change through a parameter may hit any object. Even with `def f(memo={})`, a caller
            # can pass something other than the default.
            self._changes_an_alias |= variable not in contents or variable in parameters

    def affect(self, reach: Reach) -> bool:
        """Whether the code that `reach` covers may read anything that these functions change."""
        if self.is_indirect or (reach.is_indirect and (self.names or self.objects)):
            return True
        return bool(self.names & reach.names or self.objects.keys() & reach.objects.keys())
