"""Reads a program's output word by word, for a rules file's `@checker` or its parser of moves."""

from __future__ import annotations

import builtins
import re
from collections.abc import Iterable
from typing import Any, Callable

from boyi_worker.errors import brief

# An integer as testlib accepts it: no plus sign and no leading zero.
INTEGER = re.compile(r"0|-?[1-9][0-9]{0,4000}")
SHOWN_LETTERS = 60


class Refused(BaseException):
    """The output is wrong. Not an `Exception`, so that a checker does not catch it by accident."""


def quoted(word: str) -> str:
    return f"`{word[:SHOWN_LETTERS]}{'...' * (len(word) > SHOWN_LETTERS)}`"


def _in_words(choices: Iterable[str]) -> str:
    *others, last = map(quoted, choices)
    return f"{', '.join(others)} or {last}" if others else last


class Reader:
    """Reads the words that `next_word` returns, which is `None` at the end of the output."""

    def __init__(self, next_word: Callable[[], str | None], ignore_case: bool) -> None:
        self._next_word, self._ignore_case = next_word, ignore_case
        self.taken: list[str] = []

    def fold(self, word: str) -> str:
        """`word` in a form for comparing: in lower case, if case is ignored."""
        return word.lower() if self._ignore_case else word

    def take(self, wanted: str) -> str:
        word = self._next_word()
        if word is None:
            raise Refused(f"the output ends where {wanted} is expected")
        self.taken.append(word)
        return word

    def word(self, *allowed: Any) -> str:
        choices = [str(choice) for choice in allowed]
        wanted = _in_words(choices[:8]) + " (or another)" * (len(choices) > 8) if choices else ""
        word = self.take(wanted or "a word")
        if not choices or word in choices:
            return word
        for choice in choices:
            if self.fold(choice) == self.fold(word):
                return choice
        raise Refused(f"{quoted(word)} stands where {wanted} is expected")

    def int(self, lo: Any, hi: Any) -> builtins.int:
        word = self.take("an integer")
        if not INTEGER.fullmatch(word):
            raise Refused(f"{quoted(word)} stands where an integer is expected")
        if not lo <= builtins.int(word) <= hi:
            raise Refused(f"{quoted(word)} is not from {brief(lo)} to {brief(hi)}")
        return builtins.int(word)

    def ints(self, count: builtins.int, lo: Any, hi: Any) -> tuple[builtins.int, ...]:
        return tuple(self.int(lo, hi) for _ in range(count))
