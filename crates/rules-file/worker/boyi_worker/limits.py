"""Keeps the worker within its budget, and from outliving its parent."""

from __future__ import annotations

import contextlib
import fcntl
import gc
import os
import resource
import signal
import sys
from types import FrameType

from boyi_worker.errors import OutOfTime

# What the interpreter may allocate on top of the budget. PyPy's collector and compiler need more.
HEADROOM = (16 if sys.implementation.name == "cpython" else 128) << 20


def _out_of_time(_signal: int, _frame: FrameType | None) -> None:
    raise OutOfTime


def _exit_at_hang_up(lifeline: int) -> None:
    os.read(lifeline, 1)
    os._exit(1)


def _watch_parent() -> None:
    """Standard input is a pipe that the parent never writes to, and that closes when it ends."""
    lifeline = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if sys.platform == "linux":
        # SIGIO ends the process even inside a loop that never returns to the interpreter.
        signal.signal(signal.SIGIO, signal.SIG_DFL)
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, fcntl.fcntl(lifeline, fcntl.F_GETFL) | os.O_ASYNC)
    else:
        import threading

        threading.Thread(target=_exit_at_hang_up, args=(lifeline,), daemon=True).start()


def _deepen_stack() -> None:
    """Raises the recursion limit. Linux lets a running process grow its stack to about 120 MiB."""
    depth, stack = 5000, 120 << 20
    soft, hard = resource.getrlimit(resource.RLIMIT_STACK)
    if sys.platform == "linux" and sys.implementation.name == "cpython":
        with contextlib.suppress(ValueError, OSError):
            if 0 <= soft < stack:
                resource.setrlimit(resource.RLIMIT_STACK, (stack, hard))
            depth = 60_000
    sys.setrecursionlimit(depth)


def _allocated() -> int | None:
    """The bytes that count against `RLIMIT_DATA`. `None` except on Linux."""
    try:
        with open("/proc/self/statm", "rb") as sizes:
            return int(sizes.read().split()[5]) * resource.getpagesize()
    except OSError:
        return None


class Limits:
    def __init__(self) -> None:
        _watch_parent()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGALRM, _out_of_time)
        _deepen_stack()
        getattr(sys, "set_int_max_str_digits", lambda _: None)(0)
        if sys.implementation.name == "cpython":
            # Collect garbage rarely. Millions of positions stay alive, and with the default
            # thresholds the collector would scan them over and over.
            gc.set_threshold(200_000, 50, 100)
        self.settle()

    def settle(self) -> None:
        """Resets the baseline, so that memory held now, such as the loaded file, is not charged."""
        self._bytes: int | None = None
        self._allocated = _allocated()
        self._peak_at_start = 0
        self._peak_at_start = self.memory_used()

    def impose(self, seconds: float, memory: int) -> None:
        signal.setitimer(signal.ITIMER_REAL, max(seconds, 0.001))
        if memory != self._bytes and self._allocated is not None:
            self._bytes = memory
            hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
            with contextlib.suppress(ValueError, OSError, OverflowError):
                resource.setrlimit(
                    resource.RLIMIT_DATA, (self._allocated + memory + HEADROOM, hard)
                )

    def stop_clock(self) -> None:
        signal.setitimer(signal.ITIMER_REAL, 0)

    def lift(self) -> None:
        """Removes the limits, so that an error can be reported."""
        self.stop_clock()
        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (hard, hard))

    def memory_used(self) -> int:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return peak * (1 if sys.platform == "darwin" else 1024) - self._peak_at_start
