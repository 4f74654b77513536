"""Turns functions of the loaded module into the tree of `crates/syntax/src/tree.rs`, as JSON."""

from __future__ import annotations

import ast
import types
from collections.abc import Sized
from typing import Any

from boyi_worker import defaults, resolving
from boyi_worker.caches import uncached
from boyi_worker.loading import Definition
from boyi_worker.resolving import Constants, Unsupported
from boyi_worker.scopes import MISSING, Node, Scope

DISPLAYS = {ast.Tuple: "Tuple", ast.List: "List", ast.Set: "Set"}
COMPREHENSIONS = {
    ast.ListComp: "List",
    ast.SetComp: "Set",
    ast.DictComp: "Dict",
    ast.GeneratorExp: "Generator",
}
NAMED_TUPLE = "collections.namedtuple"
CONSTRUCTS = {
    "ClassDef": "a class",
    "FormattedValue": "a conversion such as `!r`",
    "Import": "an import",
    "ImportFrom": "an import",
    "Match": "a `match` statement",
    "Try": "a `try` statement",
    "With": "a `with` statement",
    "Yield": "the value of a `yield`",
    "YieldFrom": "the value of a `yield from`",
}


def _unsupported(node: ast.AST) -> Unsupported:
    name = type(node).__name__
    return Unsupported(CONSTRUCTS.get(name, f"Python's `{name}`"))


class Lowering:
    """Builds the tree, and holds the functions and globals that it has converted so far.

    `builtins` are the library functions that the tree supports, such as `len` and `math.gcd`.
    """

    def __init__(self, builtins: list[str], variables: set[str], constants: Constants) -> None:
        self.builtins, self.variables, self.constants = frozenset(builtins), variables, constants
        self.functions: list[Node] = []
        self.globals: list[Node] = []
        # By the `id` of an object. Each entry keeps its object alive, and so its `id` unique.
        self.known: dict[int, tuple[Any, Node]] = {}

    def program(self, namespace: dict[str, Any], names: list[str]) -> Node:
        entries = {}
        for name in names:
            if namespace.get(name) is not None:
                try:
                    # Refuse a function whose decorator changes its signature. Python would get the
                    # fields that the inner function names, and the tree those of the wrapper.
                    own = getattr(uncached(namespace[name]), "__dict__", {})
                    is_signed = hasattr(namespace[name], "__signature__")
                    if "__wrapped__" in own or "__signature__" in own or is_signed:
                        raise Unsupported("a decorator")
                    entries[name] = self.function(namespace[name])["Function"]
                except Unsupported as problem:
                    code = getattr(namespace[name], "__code__", None)
                    entries[name] = self.reserve(name, "", getattr(code, "co_firstlineno", 1))
                    self.give_up(entries[name], problem)
        records = [{"name": name, "fields": x._fields} for name, x in resolving.records.items()]
        found = {"functions": self.functions, "globals": self.globals, "records": records}
        return {"entries": entries, **found}

    def reserve(self, name: str, file: str, line: int) -> int:
        flags = {"is_generator": False, "is_cached": False}
        self.functions.append(
            {"name": name, "file": file, "line": line, "parameters": [], "locals": [], **flags}
        )
        return len(self.functions) - 1

    def give_up(self, number: int, problem: Unsupported) -> None:
        function = self.functions[number]
        function["body"] = [{"line": function["line"], "kind": {"Unsupported": str(problem)}}]

    def function(self, value: Any) -> Node:
        if id(value) not in self.known:
            function = uncached(value)
            if type(function) is not types.FunctionType:
                raise Unsupported(f"a value of type `{type(function).__name__}`")
            code = function.__code__
            definition = resolving.definition(function)
            number = self.reserve(code.co_name, code.co_filename, code.co_firstlineno)
            self.known[id(value)] = value, {"Function": number}
            self.functions[number]["is_cached"] = function is not value
            Lowered(self, function, None).fill(number, definition)
        return self.known[id(value)][1]

    def constructor(self, kind: Any) -> Node:
        """Converts the named-tuple class `kind` to a function of the tree that builds one."""
        if id(kind) not in self.known:
            at_line = {"line": 1}
            values = dict(zip(kind._fields[::-1], (kind.__new__.__defaults__ or ())[::-1]))
            given = {name: {**at_line, "kind": self.value(name, x)} for name, x in values.items()}
            kinds = [{"Constant": {"Str": kind.__name__}}]
            arguments = kinds + [{"Local": slot} for slot in range(len(kind._fields))]
            callee = {**at_line, "kind": {"Builtin": NAMED_TUPLE}}
            call = {"Call": [callee, [{**at_line, "kind": x} for x in arguments], []]}
            number = self.reserve(kind.__name__, "<models>", 1)
            self.functions[number].update(
                parameters=[
                    {"name": name, "kind": "Either", "default": given.get(name)}
                    for name in kind._fields
                ],
                locals=kind._fields,
                body=[{**at_line, "kind": {"Return": {**at_line, "kind": call}}}],
            )
            self.known[id(kind)] = kind, {"Function": number}
        return self.known[id(kind)][1]

    def value(self, name: str, value: Any) -> Node:
        """The tree's expression for a live Python object, such as the value of a global."""
        if library_name := resolving.library_name(value):
            if library_name not in self.builtins or library_name == NAMED_TUPLE:
                return {"Unsupported": f"`{library_name}`"}
            return {"Builtin": library_name}
        if resolving.is_record_class(value):
            return self.constructor(value)
        if callable(value):
            return self.function(value)
        if id(value) not in self.known:
            constant = self.constants.write(value)
            if not isinstance(value, Sized):
                return {"Constant": constant}
            self.known[id(value)] = value, {"Global": len(self.globals)}
            self.globals.append({"name": name, "value": constant})
        return self.known[id(value)][1]


class Lowered(Scope):
    """Converts the AST of one function to the tree."""

    def __init__(
        self, lowering: Lowering, owner: types.FunctionType, parent: Lowered | None
    ) -> None:
        super().__init__(owner, lowering.variables, parent)
        self.lowering = lowering
        self.depth: int = parent.depth if parent else 0

    def fill(self, number: int, definition: Definition) -> None:
        function = self.lowering.functions[number]
        nodes = list(resolving.own_nodes(definition))
        function["is_generator"] = any(isinstance(n, (ast.Yield, ast.YieldFrom)) for n in nodes)
        function["locals"] = self.locals
        try:
            function["parameters"] = self.parameters(definition)
            if isinstance(definition, ast.Lambda):
                body: list[ast.stmt] = [ast.Return(definition.body, lineno=definition.lineno)]
            else:
                body = definition.body
            imports = self.leading_imports(body)
            self.declare_variables([node for node in nodes if node not in imports])
            function["body"] = self.block([node for node in body if node not in imports])
        except Unsupported as problem:
            self.lowering.give_up(number, problem)

    def parameters(self, definition: Definition) -> list[Node]:
        given = definition.args
        if given.kwarg:
            raise Unsupported(f"the parameter `**{given.kwarg.arg}`")
        by_position = [a.arg for a in (*given.posonlyargs, *given.args)]
        if self.parent:
            written = [*zip(by_position[::-1], given.defaults[::-1])]
            written += [(a.arg, d) for a, d in zip(given.kwonlyargs, given.kw_defaults) if d]
            given_by = {name: self.expression_kind(defaults.folded(x)) for name, x in written}
        else:
            values = dict(zip(by_position[::-1], (self.owner.__defaults__ or ())[::-1]))
            values.update(self.owner.__kwdefaults__ or {})
            given_by = {name: self.lowering.value(name, value) for name, value in values.items()}
        parameters = []
        for kind, group in [
            ("Positional", given.posonlyargs),
            ("Either", given.args),
            ("Rest", [given.vararg] if given.vararg else []),
            ("Keyword", given.kwonlyargs),
        ]:
            for name in (argument.arg for argument in group):
                self.declare(name)
                default = {"line": definition.lineno, "kind": given_by.get(name)}
                parameters.append(
                    {"name": name, "kind": kind, "default": default if name in given_by else None}
                )
        return parameters

    def located(self, node: ast.stmt | ast.expr, lower: Any) -> Node:
        self.depth += 1
        try:
            if self.depth > resolving.DEEPEST:
                raise Unsupported("code that is nested too deeply")
            kind = lower(node)
        except Unsupported as problem:
            kind = {"Unsupported": str(problem)}
        self.depth -= 1
        return {"line": node.lineno, "kind": kind}

    def block(self, nodes: list[ast.stmt]) -> list[Node]:
        statements = [self.located(node, self.statement) for node in nodes]
        return [statement for statement in statements if statement["kind"]]

    def expression(self, node: ast.expr) -> Node:
        return self.located(node, self.expression_kind)

    def optional(self, node: ast.expr | None, line: int) -> Node:
        return self.expression(node or ast.Constant(None, lineno=line))

    def statement(self, node: ast.stmt) -> Node | str | None:
        lower, block = self.expression, self.block
        if isinstance(node, ast.Expr):
            if isinstance(node.value, (ast.Yield, ast.YieldFrom)):
                return {type(node.value).__name__: self.optional(node.value.value, node.lineno)}
            return None if isinstance(node.value, ast.Constant) else {"Expr": lower(node.value)}
        if isinstance(node, ast.Assign):
            return {"Assign": [list(map(self.target, node.targets)), lower(node.value)]}
        if isinstance(node, ast.AnnAssign):
            targets = [self.target(node.target)]
            return {"Assign": [targets, lower(node.value)]} if node.value else None
        if isinstance(node, ast.AugAssign) and not isinstance(node.op, ast.MatMult):
            return {"Update": [self.target(node.target), type(node.op).__name__, lower(node.value)]}
        if isinstance(node, (ast.If, ast.While)):
            return {type(node).__name__: [lower(node.test), block(node.body), block(node.orelse)]}
        if isinstance(node, ast.For):
            head = self.target(node.target), lower(node.iter)
            return {"For": [*head, block(node.body), block(node.orelse)]}
        if isinstance(node, ast.Return):
            return {"Return": self.optional(node.value, node.lineno)}
        if isinstance(node, ast.Assert):
            return {"Assert": lower(node.test)}
        if isinstance(node, (ast.Break, ast.Continue, ast.Raise)):
            return type(node).__name__
        if isinstance(node, (ast.Pass, ast.Global, ast.Nonlocal)):
            return None
        if isinstance(node, ast.Delete) and len(node.targets) == 1:
            if isinstance(target := node.targets[0], ast.Subscript):
                return {"Delete": [lower(target.value), lower(target.slice)]}
        if isinstance(node, ast.FunctionDef):
            closure = {"line": node.lineno, "kind": self.closure(node)}
            return {"Assign": [[self.target(ast.Name(node.name, ast.Store()))], closure]}
        raise _unsupported(node)

    def target(self, node: ast.expr) -> Node:
        if isinstance(node, ast.Name):
            if variable := self.variable(node.id):
                return variable
            raise Unsupported(f"the global variable `{node.id}`")
        if isinstance(node, (ast.Tuple, ast.List)):
            return {"Unpack": list(map(self.target, node.elts))}
        if isinstance(node, ast.Starred):
            return {"Starred": self.target(node.value)}
        if isinstance(node, ast.Subscript):
            return {"Index": [self.expression(node.value), self.expression(node.slice)]}
        raise Unsupported("an assignment to an attribute")

    def closure(self, node: Definition) -> Node:
        if call := defaults.bound_early(node):
            return self.expression_kind(call)
        decorators = getattr(node, "decorator_list", [])
        for decorator in decorators:
            called = decorator.func if isinstance(decorator, ast.Call) else decorator
            name = resolving.library_name(self.existing(called))
            if name not in ("functools.cache", "functools.lru_cache"):
                raise Unsupported("a decorator")
        name, file = getattr(node, "name", "<lambda>"), self.owner.__code__.co_filename
        number = self.lowering.reserve(name, file, node.lineno)
        self.lowering.functions[number]["is_cached"] = bool(decorators)
        Lowered(self.lowering, self.owner, self).fill(number, node)
        return {"Closure": number}

    def comprehension(self, node: Any) -> Node:
        # The first iterable is the only part that does not see the comprehension's variables.
        first = self.expression(node.generators[0].iter)
        self.blocks.append({})
        try:
            for clause in node.generators:
                for name in ast.walk(clause.target):
                    if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                        self.declare(name.id)
            clauses = [
                {
                    "target": self.target(clause.target),
                    "iterable": self.expression(clause.iter) if index else first,
                    "conditions": list(map(self.expression, clause.ifs)),
                }
                for index, clause in enumerate(node.generators)
            ]
            is_dict = isinstance(node, ast.DictComp)
            element = ast.Tuple([node.key, node.value], lineno=node.lineno) if is_dict else node.elt
            kind = COMPREHENSIONS[type(node)]
            return {"Comprehension": [kind, self.expression(element), clauses]}
        finally:
            self.blocks.pop()

    def expression_kind(self, node: ast.expr) -> Node:
        lower = self.expression
        if isinstance(node, ast.Constant):
            if node.value is defaults.OMITTED:
                return self.lowering.value("<omitted>", node.value)
            return {"Constant": self.lowering.constants.write(node.value)}
        if isinstance(node, ast.Name) and (variable := self.variable(node.id)):
            return variable
        if (value := self.existing(node)) is not MISSING:
            return self.lowering.value(ast.unparse(node), value)
        if isinstance(node, ast.Attribute):
            return {"Attribute": [lower(node.value), node.attr]}
        if isinstance(node, ast.UnaryOp):
            return {"Unary": [type(node.op).__name__, lower(node.operand)]}
        if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.MatMult):
            return {"Binary": [type(node.op).__name__, lower(node.left), lower(node.right)]}
        if isinstance(node, ast.Compare):
            rest = [[type(op).__name__, lower(x)] for op, x in zip(node.ops, node.comparators)]
            return {"Compare": [lower(node.left), rest]}
        if isinstance(node, ast.BoolOp):
            return {type(node.op).__name__: list(map(lower, node.values))}
        if isinstance(node, ast.IfExp):
            return {"Conditional": [lower(node.test), lower(node.body), lower(node.orelse)]}
        if isinstance(node, (ast.Tuple, ast.List, ast.Set)):
            return {DISPLAYS[type(node)]: list(map(lower, node.elts))}
        if isinstance(node, ast.Dict) and all(node.keys):
            return {"Dict": [[lower(k), lower(v)] for k, v in zip(node.keys, node.values) if k]}
        if isinstance(node, ast.Starred):
            return {"Starred": lower(node.value)}
        if isinstance(node, ast.Subscript):
            return {"Index": [lower(node.value), lower(node.slice)]}
        if isinstance(node, ast.Slice):
            return {"Slice": [end and lower(end) for end in (node.lower, node.upper, node.step)]}
        if type(node) in COMPREHENSIONS:
            return self.comprehension(node)
        if isinstance(node, ast.Call):
            if not all(keyword.arg for keyword in node.keywords):
                raise Unsupported("a call with `**`")
            named = [[keyword.arg, lower(keyword.value)] for keyword in node.keywords]
            return {"Call": [lower(node.func), list(map(lower, node.args)), named]}
        if isinstance(node, (ast.Lambda, ast.FunctionDef)):
            return self.closure(node)
        if isinstance(node, ast.NamedExpr) and node.target.id in self.blocks[0]:
            return {"Named": [self.blocks[0][node.target.id], lower(node.value)]}
        if isinstance(node, ast.JoinedStr):
            return {"Format": list(map(lower, node.values))}
        if isinstance(node, ast.FormattedValue) and node.conversion == -1:
            if not node.format_spec:
                return self.expression_kind(node.value)
            callee = {"line": node.lineno, "kind": {"Builtin": "format"}}
            return {"Call": [callee, [lower(node.value), lower(node.format_spec)], []]}
        raise _unsupported(node)
