"""The server for Python and PyPy. `process/src/server.rs` has the protocol.

It compiles the program and imports its libraries once, and then forks workers. A worker runs one
input. It runs many if `can_rewind` finds that all the state the program touches can be reset.

Arguments: the program's copy, its source, and its folder, as for a fresh run.
"""

from __future__ import annotations

import ast
import atexit
import builtins
import gc
import io
import os
import resource
import struct
import sys
from types import CodeType, FunctionType, ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

REWIND, FORK = b"r", b"f"
FINISHED, FAILED = 0, 1
SIGKILL = 9
IS_PYPY = sys.implementation.name == "pypy"

# Modules that are safe to reuse: `Rewinder` resets their state, or notices a changed attribute.
PLAIN_MODULES = set(
    """__future__ __pypy__ __pypy__.builders abc array bisect builtins calendar cmath collections
    collections.abc contextlib copy dataclasses datetime decimal enum fractions functools graphlib
    heapq io itertools json math mmap numbers operator os.path pprint queue random re statistics
    string struct textwrap traceback types typing""".split()
)
# Modules that can change the process itself, with the names in each that are safe to use.
HARMLESS_NAMES = {
    "atexit": "register",
    "gc": "collect disable enable",
    "os": "_exit environ fdopen fstat getcwd getenv linesep name path read stat urandom write",
    "resource": "RLIM_INFINITY RLIMIT_STACK getrlimit setrlimit",
    "sys": """__stderr__ __stdin__ __stdout__ argv byteorder exc_info exit float_info
        getrecursionlimit getsizeof implementation intern maxsize platform set_int_max_str_digits
        setrecursionlimit stderr stdin stdout version version_info""",
    "threading": "Event Lock RLock Semaphore Thread active_count current_thread stack_size",
    "time": "monotonic monotonic_ns perf_counter perf_counter_ns sleep time time_ns",
}
# Names that rule out reuse: they hide an import, change a shared object, or run code later, during
# garbage collection.
LASTING_NAMES = set(
    """__del__ __import__ BasicContext DefaultContext ExtendedContext FileIO exec
    setfirstweekday""".split()
)
# A program that uses one of these names may print something that depends on the hash seed.
SEEDED_NAMES = {"frozenset", "hash", "id", "keys", "set"}


class ImportSpeller(ast.NodeTransformer):
    """Rewrites `__import__("sys").stdin` as `import sys` and `sys.stdin`, so that `Survey` sees
    the import. The program itself is compiled from its original text."""

    def __init__(self, tree: ast.Module) -> None:
        self.imports: list[ast.stmt] = []
        self.visit(tree)
        tree.body.extend(self.imports)

    def visit_Call(self, call: ast.Call) -> ast.AST:
        if getattr(call.func, "id", None) == "__import__" and len(call.args) == 1:
            module = getattr(call.args[0], "value", None)
            if isinstance(module, str) and module in {*PLAIN_MODULES, *HARMLESS_NAMES}:
                self.imports.append(ast.Import([ast.alias(module, None)]))
                return ast.Name(module.split(".")[0], ast.Load())
        return self.generic_visit(call)


class Survey:
    """The modules and names that a program mentions. They decide if a worker can be reused."""

    def __init__(self, tree: ast.Module) -> None:
        self.nodes = list(ast.walk(tree))
        self.modules: set[str] = set()
        self.names: set[str] = set()
        for node in self.nodes:
            self.modules.update(imported_by(node))
            if isinstance(node, ast.Name):
                self.names.add(node.id)
            elif isinstance(node, ast.Attribute):
                self.names.add(node.attr)
            elif isinstance(node, (ast.alias, ast.FunctionDef)):
                self.names.add(node.name)

    def can_rewind(self) -> bool:
        return not self.names & LASTING_NAMES and all(
            module in PLAIN_MODULES
            or module in HARMLESS_NAMES
            and self.taken_from(module) <= set(HARMLESS_NAMES[module].split())
            for module in self.modules
        )

    def taken_from(self, module: str) -> set[str]:
        """The module's names that are used. All of them, if the module itself is passed around."""
        everything = set(dir(sys.modules[module]))
        taken: set[str] = set()
        aliases: set[str] = set()
        for node in self.nodes:
            if isinstance(node, ast.ImportFrom) and node.module == module:
                for alias in node.names:
                    taken |= everything & self.names if alias.name == "*" else {alias.name}
            elif isinstance(node, ast.Import):
                found = (alias for alias in node.names if alias.name.split(".")[0] == module)
                aliases.update(alias.asname or module for alias in found)
        uses = {node for node in self.nodes if isinstance(node, ast.Name) and node.id in aliases}
        for node in self.nodes:
            if isinstance(node, ast.Attribute) and node.value in uses:
                uses.discard(node.value)
                taken.add(node.attr)
        return everything if uses else taken

    def sees_hash_seed(self) -> bool:
        """Whether the output may depend on the hash seed, as the order of a set of strings does."""
        makes_set = any(isinstance(node, (ast.Set, ast.SetComp)) for node in self.nodes)
        has_unseen_code = not self.modules <= set(sys.modules) or "exec" in self.names
        return makes_set or has_unseen_code or bool(self.names & SEEDED_NAMES)


def imported_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [part for alias in node.names for part in (alias.name.split(".")[0], alias.name)]
    return [node.module or "."] if isinstance(node, ast.ImportFrom) else []


def unconditional_imports(node: ast.AST) -> list[str]:
    parts = [] if isinstance(node, ast.If) else ast.iter_child_nodes(node)
    statements = (part for part in parts if isinstance(part, ast.stmt))
    return imported_by(node) + [name for part in statements for name in unconditional_imports(part)]


def import_libraries(tree: ast.Module, survey: Survey) -> None:
    """Imports the program's libraries, but not the user's own modules, which may read input."""
    wanted = survey.modules & (PLAIN_MODULES | set(HARMLESS_NAMES))
    wanted.update(unconditional_imports(tree))
    path, own = sys.path[:], os.environ.get("PYTHONPATH", "").split(os.pathsep)
    sys.path[:] = [folder for folder in path if folder not in own]
    for module in sorted(wanted):
        try:
            __import__(module)
        except Exception:
            continue  # The program's own `import` will raise the error again, and may catch it.
    sys.path[:] = path


class Runner:
    """Runs the program, and then does what the interpreter does on exit."""

    def __init__(self, code: CodeType, survey: Survey) -> None:
        self.code = code
        # Opening streams is much of a small run, so a program that never names stderr shares it.
        self.own_streams = 3 if any("stderr" in name for name in survey.names) else 2
        self.streams: list[Any] = [sys.stdin, sys.stdout, sys.stderr]
        self.opened: list[Any] = []
        self.server = sys.modules["__main__"]
        if IS_PYPY:
            self.track_open_files()

    def track_open_files(self) -> None:
        """Records each file that the program opens, so that `run` can close it. Otherwise PyPy's
        garbage collector could close a forgotten `open(0)`, and so the input, in a later run."""
        real_open = open

        def tracked_open(*args: Any, **options: Any) -> Any:
            self.opened.append(real_open(*args, **options))
            return self.opened[-1]

        builtins.open = io.open = tracked_open

    def run(self, is_last: bool) -> None:
        """Returns only if the program ended well."""
        own = [reopened(number, self.streams[number]) for number in range(self.own_streams)]
        streams = own + self.streams[len(own) :]
        use_streams(streams)
        sys.argv = [self.code.co_filename]
        main = sys.modules["__main__"] = ModuleType("__main__")
        vars(main).update(__file__=sys.argv[0], __builtins__=builtins, __annotations__={})
        try:
            exec(self.code, vars(main))
        except SystemExit as leaving:
            if leaving.code is not None and (not isinstance(leaving.code, int) or leaving.code):
                raise
        join_threads(is_last)
        atexit._run_exitfuncs()
        atexit._clear()
        for stream in sys.stdout, sys.stderr:
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
        use_streams(streams)
        sys.modules["__main__"] = self.server
        del main
        if not IS_PYPY:
            gc.collect()  # Flushes and closes the program's own files.
        while self.opened:
            close_quietly(self.opened.pop())
        for stream in own:
            close_quietly(stream)
        use_streams(self.streams)


def reopened(number: int, like: Any) -> Any:
    """A new standard stream, set up as the interpreter's own is."""
    raw = io.FileIO(number, "wb" if number else "rb", closefd=False)
    raw.name = like.name
    buffer: Any = raw
    if not isinstance(like.buffer, io.FileIO):
        buffer = io.BufferedWriter(raw) if number else io.BufferedReader(raw)
    stream: Any = io.TextIOWrapper(
        buffer, like.encoding, like.errors, "\n", like.line_buffering, buffer is raw
    )
    stream.mode = like.mode
    return stream


def use_streams(streams: list[Any]) -> None:
    system: Any = sys
    system.stdin, system.stdout, system.stderr = streams
    system.__stdin__, system.__stdout__, system.__stderr__ = streams


def close_quietly(stream: Any) -> None:
    try:
        stream.close()
    except (OSError, ValueError):
        pass  # The program has closed the stream's descriptor, or detached its buffer.


def join_threads(is_last: bool) -> None:
    threading: Any = sys.modules.get("threading")
    if threading and is_last:
        threading._shutdown()  # Also ends thread pools, but works only once.
    while threading and threading.active_count() > 1:
        others = set(threading.enumerate()) - {threading.current_thread()}
        waited = [thread for thread in others if not thread.daemon]
        if not waited:
            break
        waited[0].join()


class Rewinder:
    """Puts the interpreter back as it was before a run, or finds that it cannot."""

    def __init__(self, survey: Survey) -> None:
        self.modules: dict[str, Any] = {
            name: sys.modules[name] for name in survey.modules if name in sys.modules
        }
        self.recursion_limit = sys.getrecursionlimit()
        self.stack_limit = resource.getrlimit(resource.RLIMIT_STACK)
        self.digits = getattr(sys, "get_int_max_str_digits", lambda: None)()
        owners = [builtins, *self.modules.values()]
        tables: list[Any] = []
        # `owners` grows during the loop, and so reaches nested names such as `Fraction.__add__`.
        for owner in owners:
            for name in survey.names:
                part = vars(owner).get(name)
                if isinstance(part, (ModuleType, type, FunctionType)) and part not in owners:
                    owners.append(part)
                elif isinstance(part, (dict, list, set)):
                    tables.append(part)  # Such as `calendar.mdays`.
        tables.extend(vars(owner) for owner in owners)
        if "environ" in survey.names:
            tables.append(vars(os.environ)["_data"])
        self.argv = sys.argv
        self.watched = [(table, table.copy()) for table in tables]

    def rewind(self) -> bool:
        sys.argv = self.argv
        sys.setrecursionlimit(self.recursion_limit)
        if self.digits is not None:
            vars(sys)["set_int_max_str_digits"](self.digits)
        gc.enable()
        if random := self.modules.get("random"):
            random.seed(int.from_bytes(os.urandom(16), "little"))
        if decimal := self.modules.get("decimal"):
            decimal.setcontext(decimal.DefaultContext.copy())
        if "resource" in self.modules:
            if resource.getrlimit(resource.RLIMIT_STACK)[1] != self.stack_limit[1]:
                return False
            resource.setrlimit(resource.RLIMIT_STACK, self.stack_limit)
        if threading := self.modules.get("threading"):
            threading.stack_size(0)
            if threading.active_count() > 1:
                return False
        return all(table == saved for table, saved in self.watched)


class Channel:
    """The two pipes to boyi."""

    def __init__(self) -> None:
        self.requests = os.open(os.environ.pop("BOYI_WARM_REQUESTS"), os.O_RDONLY)
        self.replies = os.open(os.environ.pop("BOYI_WARM_REPLIES"), os.O_WRONLY)
        self.reads_file = sys.stdin.seekable()  # In a dialogue it is a pipe.

    def await_input(self) -> bytes:
        way = os.read(self.requests, 1)
        if not way:
            os._exit(1)
        if self.reads_file:
            os.lseek(0, 0, os.SEEK_SET)
        return way

    def reply(self, code: int, value: int) -> None:
        os.write(self.replies, struct.pack("=II", code, value))


def work(channel: Channel, runner: Runner, survey: Survey) -> NoReturn:
    """Runs inputs in a forked worker. If the program calls `os._exit`, the parent replies."""
    code = 1
    try:
        os.setpgid(0, 0)
        if channel.await_input() == REWIND:
            # Save the state after the fork, which itself changes the globals of `threading`.
            rewinder = Rewinder(survey)
            copies = [os.dup(number) for number in range(3)]
            runner.run(is_last=False)
            while rewinder.rewind():
                for number, copy in enumerate(copies):
                    os.dup2(copy, number)
                channel.reply(FINISHED, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
                channel.await_input()
                runner.run(is_last=False)
        else:
            os.close(channel.requests)
            os.close(channel.replies)
            if "numpy.random" in sys.modules:
                sys.modules["numpy.random"].seed()  # `random` does this by itself after a fork.
            runner.run(is_last=True)
        code = 0
    finally:
        os._exit(code)


def serve(copy: str, source: str, folder: str) -> NoReturn:
    channel = Channel()
    with open(copy, "rb") as file:
        text = file.read()
    tree = ast.parse(text)
    ImportSpeller(tree)
    survey = Survey(tree)
    sys.path[:] = [entry for entry in sys.path if entry]
    import_libraries(tree, survey)
    sys.path.append(folder)
    runner = Runner(compile(text, source, "exec", dont_inherit=True), survey)
    channel.reply(ord(REWIND if survey.can_rewind() else FORK), survey.sees_hash_seed())
    if not IS_PYPY:
        gc.freeze()  # Collections then visit only what a run made.
    while True:
        worker = os.fork()
        if worker == 0:
            work(channel, runner, survey)
        _, status, usage = os.wait4(worker, 0)
        try:
            os.killpg(worker, SIGKILL)
        except ProcessLookupError:
            pass  # The worker left no child processes to kill, as is usual.
        channel.reply(FAILED if status else FINISHED, usage.ru_maxrss)


serve(*sys.argv[1:])
