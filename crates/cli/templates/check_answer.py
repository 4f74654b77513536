"""Exits 42 if standard input is shaped like an answer, and 43 if not."""

import sys

# If there are any, each line must be one of them.
WORDS: "list[str]" = []  # The words


def is_tidy(line: str) -> bool:
    is_plain = line.isprintable() and line == " ".join(line.split())
    return line in WORDS if WORDS else is_plain


*lines, unfinished = sys.stdin.buffer.read().decode(errors="surrogateescape").split("\n")
sys.exit(42 if lines and not unfinished and all(map(is_tidy, lines)) else 43)
