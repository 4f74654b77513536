"""Runs as `python -c`: reads the worker's modules from the parent, so that nothing is installed.

Its argument, if it has one, is a folder in which to keep their bytecode.
"""

import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("boyi needs Python 3.9 or later, and this is " + sys.version.split()[0])

# The current folder must not shadow the standard library.
sys.path[:] = [folder for folder in sys.path if folder]


def boot() -> None:
    import json
    import marshal
    import os
    from contextlib import suppress
    from importlib import import_module, machinery, util
    from types import ModuleType
    from typing import Any

    channel = os.dup(1)
    os.dup2(2, 1)
    requests = os.fdopen(channel, "rb")
    sources = dict(json.loads(requests.readline()))
    cache = sys.argv.pop() if sys.argv[1:] else None

    def compiled(source: str) -> Any:
        """Compiling would take most of the worker's start, so the bytecode is kept in `cache`."""
        # `source_hash` depends on the bytecode version too, so two Pythons never share a file.
        path = cache and os.path.join(cache, bytes(util.source_hash(source.encode())).hex())
        if path:
            with suppress(OSError, EOFError, ValueError, TypeError), open(path, "rb") as kept:
                return marshal.loads(kept.read())
        code = compile(source, "<boyi>", "exec", optimize=0)
        if cache and path:
            with suppress(OSError):
                os.makedirs(cache, 0o700, exist_ok=True)
                with open(f"{path}.{os.getpid()}", "wb") as draft:
                    draft.write(marshal.dumps(code))
                os.replace(draft.name, path)
        return code

    class Importer:
        """Loads a module when it is first needed, since a run needs only some."""

        def find_spec(self: Any, name: str, *_: Any) -> Any:
            is_package = name == "boyi_worker"
            return (
                machinery.ModuleSpec(name, self, is_package=is_package) if name in sources else None
            )

        def create_module(self, _: Any) -> None:
            return None

        def exec_module(self, module: ModuleType) -> None:
            exec(compiled(sources[module.__name__]), vars(module))

    sys.meta_path.insert(0, Importer())
    import_module("boyi_worker.serve").serve(requests, os.fdopen(os.dup(channel), "wb"), sources)


boot()
