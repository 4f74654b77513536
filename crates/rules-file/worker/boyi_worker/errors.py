"""Error messages for mistakes in a rules file. Their tracebacks show only the user's own code."""

from __future__ import annotations

import os
import reprlib
from typing import Any

SHOWN_FRAMES = 6

_short = reprlib.Repr()
_short.maxlevel = 5
_short.maxtuple = _short.maxlist = _short.maxfrozenset = _short.maxset = 16
_short.maxstring = _short.maxother = 70


def brief(value: Any) -> str:
    """A value's repr, cut to about a line."""
    text = _short.repr(value)
    return text if len(text) <= 160 else text[:157] + "..."


class RulesError(Exception):
    """The file breaks a rule of the format. `place` is a file name and a line."""

    def __init__(self, message: str, place: tuple[str, int] | None = None) -> None:
        super().__init__(message)
        self.place = place


class OutOfTime(BaseException):
    """Not an `Exception`, so that the rules do not catch it by accident."""


def _is_users(filename: str) -> bool:
    import sysconfig  # Imported late: only errors need it, and it would slow the worker's start.

    library = sysconfig.get_paths()["stdlib"] + os.sep
    return not filename.startswith(("<", library))


def user_frames(error: BaseException) -> list[str]:
    """The innermost lines of the user's code that were running."""
    import traceback

    frames = [f for f in traceback.extract_tb(error.__traceback__, -200) if _is_users(f.filename)]
    # Drop a frame on the same line as its caller, such as the frame of a comprehension.
    outer = [None, *((f.filename, f.lineno) for f in frames)]
    frames = [f for f, caller in zip(frames, outer) if (f.filename, f.lineno) != caller]
    return [
        f'  File "{frame.filename}", line {frame.lineno}, in {frame.name}\n    {frame.line}'
        for frame in frames[-SHOWN_FRAMES:]
    ]


def describe(error: BaseException, default_place: tuple[str, int] | None) -> list[str]:
    """The cause on the first line, then where it happened."""
    if isinstance(error, SyntaxError) and error.filename and _is_users(error.filename):
        source = (error.text or "").strip()
        where = f'  File "{error.filename}", line {error.lineno or 1}\n    {source}'
        return [f"{type(error).__name__}: {error.msg}", where.rstrip()]
    is_ours = isinstance(error, RulesError)
    cause = str(error) if is_ours else f"{type(error).__name__}: {error}".rstrip(": ")
    place = getattr(error, "place", None) if is_ours else None
    frames = [] if place else user_frames(error)
    place = place or default_place
    if not frames and place:
        frames = [f'  File "{place[0]}", line {place[1]}']
    return [cause[:2000], *frames]
