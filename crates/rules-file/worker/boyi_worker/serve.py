"""Answers the parent's requests, one at a time.

A request is a line of JSON. A reply is two 64-bit lengths, that much JSON, and that many
64-bit integers. After an error the worker is not used again.

A function under `@request` answers the request of its name. Its module is listed in `modules.rs`.
"""

from __future__ import annotations

import json
import os
import sys
from array import array
from collections.abc import Iterable
from importlib import import_module
from typing import Any, BinaryIO, Callable, TypeVar

from boyi_worker import constants, errors, generators
from boyi_worker.errors import OutOfTime, brief
from boyi_worker.limits import Limits
from boyi_worker.rules import NOTHING, Fields, Function, Rules

Handler = TypeVar("Handler", bound=Callable[..., Any])
_handlers: dict[str, Callable[..., Any]] = {}


def request(handler: Handler) -> Handler:
    """`handler` takes the worker and the request's arguments, and returns the reply."""
    _handlers[handler.__name__] = handler
    return handler


class Abandoned(BaseException):
    """The parent will not answer a question. Not an `Exception`, which the rules might catch."""


class Worker:
    rules: Rules

    def __init__(self, requests: BinaryIO, replies: BinaryIO, sources: dict[str, str]) -> None:
        self.requests, self.replies, self.sources = requests, replies, sources
        self.limits = Limits()
        # Integers to go with the next message, for which JSON would be too slow.
        self.batch: Iterable[int] = ()
        # What is being worked on, for an error message.
        self.fields: Fields = {}
        self.running: Function | None = None
        # What `start` gave for the current case, if it changes globals and so must run just once.
        self.started: Any = NOTHING
        self.open_questions = 0

    def _send(self, message: dict[str, Any]) -> None:
        self.limits.stop_clock()
        batch, self.batch = array("q", self.batch), ()
        text = json.dumps(message).encode()
        self.replies.write(array("q", [len(text), len(batch)]).tobytes() + text + batch.tobytes())
        self.replies.flush()

    def _reply(self, reply: Any) -> None:
        generators.refuse_unused()
        self._send({"reply": reply})

    def _handler(self, operation: str) -> Callable[..., Any]:
        if operation not in _handlers:
            for name, source in self.sources.items():
                if f"request\ndef {operation}(" in source:
                    import_module(name)
        return _handlers[operation]

    def serve(self) -> Any:
        """Answers requests until one brings the answer that `ask` waits for."""
        while line := self.requests.readline():
            message = json.loads(line)
            self.limits.impose(message["seconds"], message["bytes"])
            operation, arguments = message["op"], message["arguments"]
            if operation == "answer":
                return arguments
            if operation == "abandon":
                raise Abandoned
            self._reply(self._handler(operation)(self, **(arguments or {})))
        sys.stderr.flush()
        os._exit(0)

    def ask(self, question: Any) -> Any:
        """Puts a question to the parent in the middle of a request."""
        self._reply(question)
        self.open_questions += 1
        try:
            return self.serve()
        finally:
            self.open_questions -= 1

    def read_case(self, case: list[Any], runs_start: bool = True) -> Fields:
        """Makes a case the current one, and undoes what earlier cases did to the file's globals."""
        rules = self.rules
        self.fields = rules.fields(case)
        # A request that comes in the middle of another is about the same case.
        if not self.open_questions:
            rules.state.begin_case([case[index] for index in rules.rule_fields])
            self.started = NOTHING
            if runs_start and rules.start and rules.state.lasts_one_case:
                self.started = self.call(rules.start)
        return self.fields

    def call(self, function: Function | None, *given: Any, **extra: Any) -> Any:
        """Calls one of the user's functions on the current case."""
        assert function is not None
        if function is self.rules.start and self.started is not NOTHING:
            return self.started
        self.running = function
        bound, arguments = function.bind({**extra, **self.fields})
        return bound(*given, *arguments)

    def report(self, error: BaseException) -> None:
        self.limits.lift()
        lines = errors.describe(error, self.running.place if self.running else None)
        if hasattr(self, "rules") and self.rules.expanding is not NOTHING:
            lines.append(f"  while expanding the position {brief(self.rules.expanding)}")
        if self.fields:
            values = (f"{name}={brief(value)}" for name, value in self.fields.items())
            lines.append("  in the case " + ", ".join(values))
        kinds = {OutOfTime: "time", MemoryError: "memory", RecursionError: "depth"}
        self.batch = ()
        self._send({"error": {"kind": kinds.get(type(error), "rules"), "lines": lines}})


@request
def ready(_: Worker) -> None:
    """Shows that Python has started."""


@request
def load(worker: Worker, path: str, source: list[int]) -> dict[str, Any]:
    worker.rules = Rules(path, bytes(source))
    worker.limits.settle()
    return {**worker.rules.describe(), "constants": constants.of_rules(worker.rules)}


@request
def source_with_constants(worker: Worker, replacements: list[tuple[int, int]]) -> str:
    return constants.replaced(worker.rules, dict(replacements))


def serve(requests: BinaryIO, replies: BinaryIO, sources: dict[str, str]) -> None:
    sys.stdout = sys.stderr
    worker = Worker(requests, replies, sources)
    try:
        worker.serve()
    except BaseException as error:
        try:
            worker.report(error)
        except OutOfTime as late:
            # The time ran out during the call that failed, but the signal was only handled now.
            worker.report(late)
        finally:
            sys.stderr.flush()
            os._exit(1)
