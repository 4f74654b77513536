"""Runs as `python -c`: reads the worker's modules from the parent, so that nothing is installed."""

import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("boyi needs Python 3.9 or later, and this is " + sys.version.split()[0])

# The current folder must not shadow the standard library.
sys.path[:] = [folder for folder in sys.path if folder]


def boot() -> None:
    import json
    import os
    import types

    channel = os.dup(1)
    os.dup2(2, 1)
    requests = os.fdopen(channel, "rb")
    for name, source in json.loads(requests.readline()):
        module = sys.modules[name] = types.ModuleType(name)
        exec(compile(source, "<boyi>", "exec"), vars(module))
    sys.modules["boyi_worker.serve"].serve(requests, os.fdopen(os.dup(channel), "wb"))


boot()
