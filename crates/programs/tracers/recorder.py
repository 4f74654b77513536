"""Goes before a traced program, and writes its trace on exit. See `src/probes/tracer.rs`.

The recorder keeps all its names inside one function, since the program may assign to any global
name, even to that of a builtin such as `len`.
"""

from __future__ import annotations


def _boyi_recorder() -> tuple[object, ...]:
    import atexit
    import struct
    from builtins import abs, int, len, open, ord, str, type  # noqa: UP029

    less, equal, greater = 1, 2, 4
    reached: dict[int, int] = {}
    lefts: dict[int, object] = {}
    # For each comparison: the results seen (bits `less`, `equal` and `greater`), and then the two
    # operands at the moment when they differed least.
    compared: dict[int, list[int]] = {}

    def before(site: int, left: object) -> object:
        lefts[site] = left
        return left

    def after(site: int, operand: object) -> object:
        left, right = lefts[site], operand
        if type(left) is str and type(right) is str and len(left) == len(right) == 1:
            left, right = ord(left), ord(right)
        if type(left) is int and type(right) is int:
            record = compared.setdefault(site, [0, left, right])
            record[0] |= less if left < right else equal if left == right else greater
            if abs(left - right) < abs(record[1] - record[2]):
                record[1:] = left, right
        return operand

    def write_trace() -> None:
        records = [(site, equal, 0, 0) for site in reached]
        for site, (relations, left, right) in compared.items():
            if abs(left) < 2**63 and abs(right) < 2**63:
                records.append((site, relations, left, right))
        with open("boyi-trace", "wb") as file:
            file.write(b"".join(struct.pack("=4q", *record) for record in records))

    atexit.register(write_trace)
    return reached, before, after


_boyi_reached, _boyi_before, _boyi_after = _boyi_recorder()
