"""Library functions that return an iterator or call the user's code, in Python that the evaluator
can run. A failing `assert` here leaves the case to CPython.

The evaluator runs `itertools_chain` for `itertools.chain`, `sorted_` for `sorted` with a key, and
`method_sort` for `.sort`. The worker turns these functions into trees, and never calls them.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

# A sentinel for a missing argument or item. It is a list because the evaluator supports `is` on
# lists, but not on tuples or strings.
ABSENT: Any = ["absent"]


def iter_(items: Any, /) -> Iterator[Any]:
    yield from items


def any_(items: Any, /) -> bool:
    return any(items)


def all_(items: Any, /) -> bool:
    return all(items)


def enumerate_(items: Any, /, start: int = 0) -> Iterator[Any]:
    yield from enumerate(items, start)


def reversed_(items: Any, /) -> Iterator[Any]:
    if not isinstance(items, (list, tuple, str)):
        return iter([*reversed(items)])
    return (items[index] for index in range(len(items) - 1, -1, -1))


def zip_(*sources: Any) -> Iterator[Any]:
    if len(sources) == 2:
        yield from zip(sources[0], sources[1])
        return
    cursors = [iter(source) for source in sources]
    while cursors:
        row = []
        for cursor in cursors:
            item = next(cursor, ABSENT)
            if item is ABSENT:
                return
            row.append(item)
        yield tuple(row)


def map_(function: Any, first: Any, /, *others: Any) -> Iterator[Any]:
    if others:
        return (function(*row) for row in zip(first, *others))
    return (function(item) for item in first)


def filter_(test: Any, items: Any, /) -> Iterator[Any]:
    return (item for item in items if (item if test is None else test(item)))


def sorted_(items: Any, /, *, key: Any = None, reverse: bool = False) -> list[Any]:
    if key is None:
        return sorted(items, reverse=reverse)
    if isinstance(items, (set, frozenset)):
        # The order of the set cannot matter unless two keys are equal.
        pairs = sorted([(key(item), item) for item in items], reverse=reverse)
        assert all(a < b or b < a for (a, _), (b, _) in zip(pairs, pairs[1:]))
        return [item for _, item in pairs]
    items = list(items)
    sign = -1 if reverse else 1
    keyed = [(key(item), sign * index) for index, item in enumerate(items)]
    for (a, _), (b, _) in zip(keyed, keyed[1:]):
        # Python raises for keys that have no order, such as two `None`s. Sorting the pairs would
        # not, since comparing tuples skips equal items. So compare the keys here.
        assert a < b or a >= b
    return [items[sign * index] for _, index in sorted(keyed, reverse=reverse)]


def method_sort(items: Any, /, *, key: Any = None, reverse: bool = False) -> None:
    items[:] = sorted(items, key=key, reverse=reverse)


def _first_of_best(sources: Any, key: Any, default: Any, is_max: bool) -> Any:
    assert len(sources) == 1 or default is ABSENT
    items = sources[0] if len(sources) == 1 else sources
    if key is None:
        items = list(items)
        if not items and default is not ABSENT:
            return default
        return max(items) if is_max else min(items)
    best, best_key = default, ABSENT
    for item in items:
        its_key = key(item)
        if best_key is ABSENT or (its_key > best_key if is_max else its_key < best_key):
            best, best_key = item, its_key
    assert sources and best is not ABSENT
    return best


def max_(*sources: Any, key: Any = None, default: Any = ABSENT) -> Any:
    return _first_of_best(sources, key, default, True)


def min_(*sources: Any, key: Any = None, default: Any = ABSENT) -> Any:
    return _first_of_best(sources, key, default, False)


def functools_reduce(function: Any, items: Any, total: Any = ABSENT, /) -> Any:
    for item in items:
        total = item if total is ABSENT else function(total, item)
    assert total is not ABSENT
    return total


def functools_partial(function: Any, /, *first: Any) -> Any:
    return lambda *others: function(*first, *others)


def functools_cache(function: Any, /) -> Any:
    """`@cache` on an inner function, which gets a new cache each time its `def` runs."""
    known: Any = {}

    def cached(*given: Any) -> Any:
        result = known.get(given, ABSENT)
        if result is ABSENT:
            result = known[given] = function(*given)
            # Refuse any other result, such as an iterator, which its first reader would use up.
            assert result is None or isinstance(
                result, (int, tuple, float, str, list, frozenset, set, dict)
            )
        return result

    return cached


def method_of_class(method: Any, kind: Any, /) -> Any:
    """A method taken from its class, such as `str.lower` in `map(str.lower, words)`."""

    def called(owner: Any, *others: Any) -> Any:
        assert isinstance(owner, kind)
        return method(owner, *others)

    return called


def method_most_common(counts: Any, /, n: Any = None) -> Any:
    from collections import Counter

    assert isinstance(counts, Counter) and (n is None or n >= 0)
    return sorted(counts.items(), key=lambda entry: entry[1], reverse=True)[:n]


def method_elements(counts: Any, /) -> Iterator[Any]:
    from collections import Counter

    assert isinstance(counts, Counter)
    return (item for item, count in counts.items() for _ in range(count))


def method_translate(text: Any, table: Any, /) -> str:
    from collections import Counter, defaultdict

    # For a missing key these two give a default, which CPython would use as the new letter.
    assert not isinstance(table, (Counter, defaultdict))
    assert isinstance(text, str) and isinstance(table, dict)
    return "".join([chr(table[ord(x)]) if ord(x) in table else x for x in text])


def str_maketrans(old: Any, new: Any, /) -> Any:
    assert isinstance(old, str) and isinstance(new, str) and len(old) == len(new)
    return {ord(a): ord(b) for a, b in zip(old, new)}


def dict_fromkeys(keys: Any, value: Any = None, /) -> Any:
    return {key: value for key in keys}


def operator_itemgetter(key: Any, /, *others: Any) -> Any:
    if others:
        return lambda owner: tuple([owner[each] for each in (key, *others)])
    return lambda owner: owner[key]


def heapq_nsmallest(n: int, iterable: Any, key: Any = None) -> Any:
    assert n > 0
    return sorted(iterable, key=key)[:n]


def heapq_nlargest(n: int, iterable: Any, key: Any = None) -> Any:
    assert n > 0
    return sorted(iterable, key=key, reverse=True)[:n]


def bisect_insort_left(items: Any, item: Any, /) -> None:
    from bisect import bisect_left

    items.insert(bisect_left(items, item), item)


def bisect_insort_right(items: Any, item: Any, /) -> None:
    from bisect import bisect_right

    items.insert(bisect_right(items, item), item)


def itertools_accumulate(items: Any, /, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total = ABSENT
    if initial is not None:
        total = initial
        yield total
    for item in items:
        total = item if total is ABSENT else total + item if func is None else func(total, item)
        yield total


def itertools_chain(*sources: Any) -> Iterator[Any]:
    return (item for source in sources for item in source)


def itertools_chain_from_iterable(sources: Any, /) -> Iterator[Any]:
    return (item for source in sources for item in source)


def itertools_compress(items: Any, flags: Any, /) -> Iterator[Any]:
    return (item for item, flag in zip(items, flags) if flag)


def itertools_count(start: int = 0, step: int = 1) -> Iterator[int]:
    assert isinstance(start, int) and not isinstance(start, bool) and isinstance(step, int)
    while True:
        yield start
        start += step


def itertools_cycle(items: Any, /) -> Iterator[Any]:
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def itertools_dropwhile(test: Any, items: Any, /) -> Iterator[Any]:
    is_dropping = True
    for item in items:
        is_dropping = is_dropping and test(item)
        if not is_dropping:
            yield item


def itertools_filterfalse(test: Any, items: Any, /) -> Iterator[Any]:
    return (item for item in items if not (item if test is None else test(item)))


def itertools_groupby(items: Any, /, key: Any = None) -> Iterator[Any]:
    cursor = iter(items)
    # The item that was read and not yet given, its key, and the number of the present group.
    item, its_key, group = ABSENT, ABSENT, 0

    def read() -> bool:
        nonlocal item, its_key
        following = next(cursor, ABSENT)
        if following is not ABSENT:
            item, its_key = following, following if key is None else key(following)
        return following is not ABSENT

    def members(wanted: Any, number: int) -> Iterator[Any]:
        nonlocal item
        while number == group and (item is not ABSENT or read()) and wanted == its_key:
            given, item = item, ABSENT
            yield given

    last = ABSENT
    while True:
        group += 1
        while item is ABSENT or (last is not ABSENT and last == its_key):
            if not read():
                return
        last = its_key
        yield last, members(last, group)


def itertools_islice(items: Any, /, *ends: Any) -> Iterator[Any]:
    assert 1 <= len(ends) <= 3 and all(end is None or end >= 0 for end in ends)
    start, stop, step = (0, ends[0], 1) if len(ends) == 1 else (*ends, 1)[:3]
    assert step != 0
    start, step = start or 0, step or 1
    cursor, index = iter(items), 0
    while stop is None or index < max(start, stop):
        item = next(cursor, ABSENT)
        if item is ABSENT:
            return
        if index >= start and (index - start) % step == 0:
            yield item
        index += 1


def itertools_pairwise(items: Any, /) -> Iterator[Any]:
    last = ABSENT
    for item in items:
        if last is not ABSENT:
            yield last, item
        last = item


def itertools_repeat(item: Any, /, times: Any = ABSENT) -> Iterator[Any]:
    while times is ABSENT:
        yield item
    for _ in range(times):
        yield item


def itertools_starmap(function: Any, rows: Any, /) -> Iterator[Any]:
    return (function(*row) for row in rows)


def itertools_takewhile(test: Any, items: Any, /) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


def itertools_zip_longest(*sources: Any, fillvalue: Any = None) -> Iterator[Any]:
    cursors = [iter(source) for source in sources]
    while True:
        row = [next(cursor, ABSENT) for cursor in cursors]
        if all(item is ABSENT for item in row):
            return
        yield tuple(fillvalue if item is ABSENT else item for item in row)
