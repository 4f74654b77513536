"""The values of fields: as the rules see them, and as the Rust side sends and reads them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import boyi
from boyi_worker.declarations import integer, tag_to_wire
from boyi_worker.errors import RulesError, brief


def _children(parents: list[int]) -> Any:
    children: list[list[int]] = [[] for _ in range(len(parents) + 2)]
    for child, parent in enumerate(parents, 2):
        children[parent].append(child)
    return tuple(map(tuple, children))


def _neighbours(ends: list[int], heads: list[int], weights: list[Any]) -> Any:
    arcs = tuple(zip(heads, weights) if weights else heads)
    return tuple(map(arcs.__getitem__, map(slice, [0, *ends], ends)))


def from_wire(kind: Any, value: Any) -> Any:
    """A field's value as the rules see it."""
    if not isinstance(value, list):
        return value
    if isinstance(kind, boyi.Ints):
        return tuple(value)
    if isinstance(kind, boyi.Rows) and kind.kinds is not None:
        tagged = kind.kinds
        return tuple((tag, *map(from_wire, tagged[tag].values(), row)) for tag, *row in value)
    if isinstance(kind, boyi.Rows):
        kinds = list(kind.fields.values())
        if len(kinds) == 1:
            return tuple(from_wire(kinds[0], row[0]) for row in value)
        return tuple(tuple(map(from_wire, kinds, row)) for row in value)
    if isinstance(kind, boyi.Grid):
        return tuple(row if isinstance(row, str) else tuple(row) for (row,) in value)
    if isinstance(kind, boyi.Parents):
        return _children(value)
    return _neighbours(*value)


def _ints(numbers: Iterable[Any]) -> Any:
    return {"ints": [str(integer(x)) for x in numbers]}


def _row(kinds: Iterable[Any], row: Iterable[Any]) -> list[Any]:
    kinds, row = list(kinds), list(row)
    if len(row) != len(kinds):
        raise RulesError(f"the row {brief(row)} should hold {len(kinds)} values")
    return list(map(to_wire, kinds, row))


def _rows(kind: boyi.Rows, rows: Iterable[Any]) -> list[Any]:
    if kind.kinds is None:
        return [_row(kind.fields.values(), row if len(kind.fields) > 1 else [row]) for row in rows]
    written = []
    for tag, *row in rows:
        if tag not in kind.kinds:
            raise RulesError(f"{brief(tag)} is not one of the tags {brief(list(kind.kinds))}")
        written.append([tag_to_wire(tag), *_row(kind.kinds[tag].values(), row)])
    return written


def _is_by_vertex(value: list[Any]) -> bool:
    """Whether `value` is adjacency lists, whose row 0 is empty, and not a list of edges."""
    return bool(value) and value[0] in ((), [])


def _edge_list(kind: boyi.Tree | boyi.Graph, value: list[Any]) -> list[Any]:
    if not _is_by_vertex(value):
        return value
    edges = []
    for u, near in enumerate(value):
        own = [(u, v) if kind.weight is None else (u, *v) for v in near]
        if isinstance(kind, boyi.Graph) and kind.directed:
            edges += own
        else:
            # An undirected edge is listed at both ends, and a self-loop twice. Keep one of each.
            edges += [edge for edge in own if u < edge[1]]
            edges += [edge for edge in own if u == edge[1]][::2]
    return edges


def _edges(kind: boyi.Tree | boyi.Graph, value: Iterable[Any]) -> Any:
    written = []
    for edge in _edge_list(kind, list(value)):
        if len(edge) != (2 if kind.weight is None else 3):
            shape = "(u, v)" if kind.weight is None else "(u, v, weight)"
            raise RulesError(f"the edge {brief(edge)} should be {shape}")
        ends = [max(0, min(integer(end), 2**31)) for end in edge[:2]]
        written.append([*ends, None if kind.weight is None else to_wire(kind.weight, edge[2])])
    return {"graph": written}


def to_wire(kind: Any, value: Any) -> Any:
    """Converts a field's value to JSON for Rust. A graph may be given as adjacency lists or as a
    list of edges, and `Parents` as lists of children or as a list of parents."""
    if isinstance(kind, boyi.Int):
        return {"int": str(integer(value))}
    if isinstance(kind, boyi.Ints):
        return _ints(value)
    if isinstance(kind, boyi.Str):
        return {"str": "".join(value)}
    if isinstance(kind, boyi.Rows):
        return {"rows": _rows(kind, value)}
    if isinstance(kind, boyi.Grid):
        is_of_numbers = isinstance(kind.cell, boyi.Int)
        return {"rows": [[_ints(row) if is_of_numbers else {"str": "".join(row)}] for row in value]}
    if isinstance(kind, boyi.Parents):
        parents = list(value)
        if _is_by_vertex(parents):
            links = sorted((child, parent) for parent, own in enumerate(parents) for child in own)
            parents = [parent for _, parent in links]
        return _ints(parents)
    return _edges(kind, value)
