"""Runs as `python -c`: reads the worker's modules from the parent, so that nothing is installed."""

import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("boyi needs Python 3.9 or later, and this is " + sys.version.split()[0])

# The current folder must not shadow the standard library.
sys.path[:] = [folder for folder in sys.path if folder]


def boot() -> None:
    import json
    import os
    from importlib import import_module, machinery
    from types import ModuleType
    from typing import Any

    channel = os.dup(1)
    os.dup2(2, 1)
    requests = os.fdopen(channel, "rb")
    sources = dict(json.loads(requests.readline()))

    class Importer:
        """Compiles a module when it is first needed, since a run needs only some."""

        def find_spec(self: Any, name: str, *_: Any) -> Any:
            is_package = name == "boyi_worker"
            return (
                machinery.ModuleSpec(name, self, is_package=is_package) if name in sources else None
            )

        def create_module(self, _: Any) -> None:
            return None

        def exec_module(self, module: ModuleType) -> None:
            exec(compile(sources[module.__name__], "<boyi>", "exec"), vars(module))

    sys.meta_path.insert(0, Importer())
    import_module("boyi_worker.serve").serve(requests, os.fdopen(os.dup(channel), "wb"), sources)


boot()
