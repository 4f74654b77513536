"""Judges the output for one case with the file's `@checker`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from boyi_worker.errors import RulesError, brief
from boyi_worker.output import Results
from boyi_worker.reader import Reader, Refused
from boyi_worker.search import Search, search_request
from boyi_worker.serve import Worker


@search_request
def check(worker: Worker, search: Search, words: list[str], ignore_case: bool) -> dict[str, Any]:
    """Runs the checker. `words` are the output's next few words; Rust sends more when asked."""

    def all_words() -> Iterator[str]:
        more, given = words, 0
        while more:
            yield from more
            given += len(more)
            more = worker.ask({"aside": given})

    remaining, checker = all_words(), worker.rules.checker
    assert checker is not None
    reader = Reader(lambda: next(remaining, None), ignore_case)
    try:
        ruling = Results(worker, search).call(checker, reader)
    except Refused as refusal:
        ruling = str(refusal)
    if not isinstance(ruling, (bool, str)):
        hint = "; is a `return` missing?" if ruling is None else ""
        problem = f"the checker returned {brief(ruling)}, not True, False or a reason{hint}"
        raise RulesError(problem, checker.place)
    refusal_text = None if ruling is True else ruling or "no reason is given"
    return {"taken": len(reader.taken), "refusal": refusal_text}
