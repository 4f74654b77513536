"""A strict input validator: exits 42 if standard input is legal, and 43 with the reason if not.

Values are parted by one space, every line ends in a line feed, and a number has no plus sign and no
leading zero. The format itself is in `read_case`, further down.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

ACCEPT, REJECT = 42, 43
INTEGER = re.compile(r"0|-?[1-9][0-9]{0,39}")

# Reads one element, row or weight, given its index from 1.
Item = Callable[[int], Any]


class Illegal(Exception):
    """The input breaks the format."""


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise Illegal(problem)


def indices(count: int) -> range:
    require(count >= 0, f"a length is {count}")
    return range(1, count + 1)


class Components:
    """Which vertices the edges so far have joined."""

    def __init__(self, vertices: int) -> None:
        self.leader, self.count = list(range(vertices + 1)), vertices

    def find(self, vertex: int) -> int:
        while self.leader[vertex] != vertex:
            self.leader[vertex] = self.leader[self.leader[vertex]]
            vertex = self.leader[vertex]
        return vertex

    def join(self, u: int, v: int) -> bool:
        u, v = self.find(u), self.find(v)
        self.leader[u] = v
        self.count -= u != v
        return u != v


def has_directed_cycle(vertices: int, edges: Sequence[tuple[int, int]]) -> bool:
    successors: list[list[int]] = [[] for _ in range(vertices + 1)]
    waiting = [0] * (vertices + 1)
    for u, v in edges:
        successors[u].append(v)
        waiting[v] += 1
    order = [vertex for vertex in indices(vertices) if not waiting[vertex]]
    for u in order:
        for v in successors[u]:
            waiting[v] -= 1
            if not waiting[v]:
                order.append(v)
    return len(order) < vertices


class Text:
    """The input, read a value at a time. Each value comes back as a rules file would see it."""

    def __init__(self, data: bytes) -> None:
        # A byte that is not UTF-8 becomes a letter that no alphabet holds.
        *self.lines, self.unfinished = data.decode(errors="surrogateescape").split("\n")
        self.line = 0
        # How many numbers and letters have been read.
        self.values = 0
        self.sums: dict[int, tuple[str, int, int]] = {}
        self.tokens: list[str] = []

    def start_line(self) -> None:
        self.line += 1
        text = "" if self.at_end() else self.lines[self.line - 1]
        self.tokens = text.split(" ")[::-1] if text else []
        require("" not in self.tokens, "there is a stray space")

    def at_end(self) -> bool:
        return self.line > len(self.lines)

    def end_line(self) -> None:
        require(not self.at_end(), "a line or its line feed is missing")
        require(not self.tokens, "the line holds too many values")
        self.start_line()

    def token(self, name: str) -> str:
        if not self.tokens:
            where = "the input, or a last line with no line feed" if self.at_end() else "the line"
            raise Illegal(f"{name} is missing at the end of {where}")
        return self.tokens.pop()

    def integer(self, name: str, lo: int, hi: int, step: int = 1) -> int:
        token = self.token(name)
        if not INTEGER.fullmatch(token):
            raise Illegal(f"{name} is {token[:50]!r}, which is not a plain integer")
        x = int(token)
        if not lo <= x <= hi or step < 1 or (x - lo) % step:
            steps = f" in steps of {step}" if step != 1 else ""
            raise Illegal(f"{name} = {x} is not from {lo} to {hi}{steps}")
        self.values += 1
        return x

    def word(self, name: str, shortest: int, longest: int, alphabet: str, has: str = "") -> str:
        is_present = longest > 0 and bool(self.tokens) and self.tokens[-1][0] in alphabet
        word = self.token(name) if shortest > 0 or is_present else ""
        if not shortest <= len(word) <= longest:
            raise Illegal(f"the length of {name} is {len(word)}, not {shortest} to {longest}")
        if word.strip(alphabet):
            raise Illegal(f"{name} holds {word.strip(alphabet)[0]!r}, which is not in its alphabet")
        if has not in word:
            raise Illegal(f"{name} must hold {has!r}")
        self.values += len(word)
        return word

    def integers(
        self,
        name: str,
        count: int,
        item: Item,
        distinct: bool = False,
        is_sorted: bool = False,
        has: int | None = None,
    ) -> tuple[int, ...]:
        values = [item(i) for i in indices(count)]
        require(not distinct or len(set(values)) == count, f"{name} must be distinct")
        require(not is_sorted or values == sorted(values), f"{name} must be sorted")
        require(has is None or has in values, f"{name} must hold {has}")
        return tuple(values)

    def rows(self, count: int, row: Item) -> tuple[Any, ...]:
        return tuple([row(i) for i in indices(count)])

    def tagged_rows(self, name: str, count: int, variants: dict[Any, Item]) -> tuple[Any, ...]:
        tags = {str(tag): tag for tag in variants}

        def row(i: int) -> tuple[Any, ...]:
            token = self.token(f"a tag of {name}")
            if token not in tags:
                raise Illegal(f"a tag of {name} is {token[:50]!r}, not one of {list(tags)}")
            self.values += len(token) if isinstance(tags[token], str) else 1
            return (tags[token], *variants[tags[token]](i))

        return self.rows(count, row)

    def grid(self, name: str, height: int, row: Item, distinct: bool = False) -> tuple[Any, ...]:
        rows, seen = [], set()
        for i in indices(height):
            rows.append(row(i))
            if distinct:
                seen.update(rows[-1])
                require(len(seen) == i * len(rows[-1]), f"the cells of {name} must be distinct")
            self.end_line()
        return tuple(rows)

    def parents(self, name: str, vertices: int, ordered: bool = False) -> tuple[Any, ...]:
        require(vertices > 0, f"{name} has no vertex")
        components = Components(vertices)
        children: list[list[int]] = [[] for _ in range(vertices + 1)]
        for child in range(2, vertices + 1):
            parent = self.integer(f"a parent in {name}", 1, child - 1 if ordered else vertices)
            require(components.join(parent, child), f"{name} has a cycle")
            children[parent].append(child)
        return tuple(map(tuple, children))

    def graph(
        self,
        name: str,
        vertices: int,
        count: int,
        directed: bool = False,
        acyclic: bool = False,
        connected: bool = False,
        simple: bool = False,
        ordered: bool = False,
        weight: Item | None = None,
    ) -> tuple[Any, ...]:
        components, end = Components(len(indices(vertices))), f"a vertex of {name}"
        neighbours: list[list[Any]] = [[] for _ in range(vertices + 1)]
        edges, seen = [], set()
        for i in indices(count):
            u, v = self.integer(end, 1, vertices), self.integer(end, 1, vertices)
            edge = (u, v) if directed or u < v else (v, u)
            require(u < v or not ordered, "the first vertex must be less than the second")
            require(components.join(u, v) or directed or not acyclic, "the edge closes a cycle")
            if simple:
                require(u != v and edge not in seen, "the edge is a loop, or is repeated")
                seen.add(edge)
            edges.append(edge)
            w = weight(i) if weight else None
            neighbours[u].append((v, w) if weight else v)
            if not directed:
                neighbours[v].append((u, w) if weight else u)
            self.end_line()
        require(not connected or components.count <= 1, f"{name} is not connected")
        if directed and acyclic:
            require(not has_directed_cycle(vertices, edges), f"{name} has a cycle")
        return tuple(map(tuple, neighbours))

    def add_to_sum(self, cap: int, name: str, amount: int, limit: int) -> None:
        total = self.sums[cap][1] if cap in self.sums else 0
        self.sums[cap] = (name, total + amount, limit)

    def check_sums(self) -> None:
        """Only a whole sum counts, since a later case may add a negative number."""
        for name, total, limit in self.sums.values():
            require(total <= limit, f"{name} exceeds {limit}")

    def counted_cases(self, most: int) -> range:
        count = self.integer("the number of cases", 1, most)
        self.end_line()
        return indices(count)

    def cases_until(self, closing_line: str | None, most: int) -> Iterator[int]:
        count = 0
        while not self.at_end() and self.lines[self.line - 1] != closing_line:
            count += 1
            require(count <= most, f"there are more than {most} cases")
            yield count
        require(count > 0, "there is no case")
        if closing_line is not None:
            self.tokens = []
            self.end_line()


def table(ranges: Sequence[range], values: Sequence[int]) -> Callable[..., int]:
    """A function of the numbers in `ranges`, from its values with the last changing fastest."""

    def look_up(*arguments: int) -> int:
        place = 0
        for x, own in zip(arguments, ranges):
            place = place * len(own) + own.index(x)
        return values[place]

    return look_up


def main(
    cases: Callable[[Text], Any],
    read_case: Callable[[Text], dict[str, Any]],
    is_valid: Callable[[dict[str, Any]], bool] = lambda case: True,
) -> int:
    text = Text(sys.stdin.buffer.read())
    try:
        text.start_line()
        for _ in cases(text):
            require(is_valid(read_case(text)), "the case before this line is refused by `valid`")
        require(text.at_end() and not text.unfinished, "the input should have ended")
        text.check_sums()
    except (Illegal, ZeroDivisionError) as problem:
        print(f"line {text.line}: {problem}", file=sys.stderr)
        return REJECT
    return ACCEPT
