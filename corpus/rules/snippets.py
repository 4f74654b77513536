"""Everyday Python, for the evaluator's own tests. Each snippet is a `moves` of the position 6.

Its tree, and what CPython gives for each snippet, are stored in crates/evaluator/tests/snippets.json.
"""

import bisect
import copy
import heapq
import itertools
import math
import sys
from collections import Counter, defaultdict, deque, namedtuple
from functools import cache, lru_cache, partial, reduce
from operator import itemgetter, neg
from typing import NamedTuple

from boyi import *

line(unused=Int(0, 0))
output = ("First", "Second")

LIMIT = 30
SIEVE = bytearray([1]) * LIMIT
SIEVE[:2] = b"\0\0"
for factor in range(2, 6):
    SIEVE[factor * factor :: factor] = bytes(len(SIEVE[factor * factor :: factor]))
LETTERS = Counter("mississippi")
NEXT = defaultdict(list)
for source, target in (6, 5), (6, 3), (5, 3):
    NEXT[source].append(target)
ASKED = defaultdict(int)
STEPS = defaultdict(lambda: -1, {2: 5})
FIRST_SEEN = {1: "one"}
WEIGHT = {"a": 3, "b": 1, "c": 2}
USUAL, LUCKY = [1, 2], [1, 2, 4]
RULES = [USUAL, LUCKY]
PATHS = {}
HALVES = [None] * 9
SHAPES = {}
SCRATCH = [0]
SEEN = []
CALLS = 0
Point = namedtuple("Point", "x y", defaults=[0])


class Piles(NamedTuple):
    y: int
    x: int


def start():
    return 6


def moves(p):
    return SNIPPETS[p](6)


# Numbers.


def floor_division_rounds_down(p):
    return [(-p - 1) // 2, (p + 1) // -2, -p % 4, p % -4, divmod(-p, 4)]


def integers_grow_past_64_bits(p):
    return [p**40, (1 << 100) // p, -(p << 70) >> 3, pow(p, 10**9, 10**9 + 7)]


def bools_keep_their_type(p):
    return [True & (p > 0), True + True, max(True, 1), max(1, True), -True]


def floats_round_to_even(p):
    return [round(p / 4), round(2.5), int(p**0.5), math.ceil(p / 4), min(p, math.inf)]


def number_theory(p):
    return [math.gcd(p, 9), math.lcm(p, 4), math.isqrt(p), math.comb(p, 2), p.bit_length()]


def comparisons_chain(p):
    return [1 < p <= 6, 1 < p < 6, p == 6 != 7, not p or p - 1, p and None]


# Sequences and strings.


def slices_take_steps(p):
    row = tuple(range(p))
    return [row[::-2], row[-2:], row[9:], row[4:1:-1], range(p)[1::2]]


def lists_change_in_place(p):
    row = alias = [3, 1, 2]
    row += [p]
    row[1:2] = 7, 8
    del row[0]
    row.sort(reverse=True)
    return [alias, row.pop(), row.index(7)]


def stars_unpack(p):
    first, *middle, last = range(p)
    return [(*middle, first), [last, *"ab"], max(*middle)]


def sorting_is_stable(p):
    return [sorted(range(p), key=lambda x: x % 2), sorted(range(p), key=bool, reverse=True)]


def strings_have_their_methods(p):
    word = "ab" * 2 + str(p)
    return [word.replace("ab", "x", 1), word.split("b"), word.find("6"), word.upper().zfill(7)]


def f_strings_take_a_format(p):
    return [f"{p:04b}|{p:>3}|{-p:03d}|{p:+}|{'a':.^4}|{p:{p}x}|{(p,)}"]


def format_fills_fields(p):
    return ["{} {{{:02d}}}".format(p, 3), "{1}{0}".format(*"ab"), format(p, "b")]


def percent_fills_fields(p):
    return ["%d-%s %03x%%" % (True, True, p * 40), "%3s" % p, "%s" % [p, "a"]]


def helpers_of_boyi(p):
    return [put("abc", 1, "x"), drop([1, 2, p], 0), xor(range(p)), parts(Sum([1, p]))]


def deep_copies_share_nothing(p):
    board = [[0, 0], [0, p]]
    other = copy.deepcopy(board)
    other[0][1] = 1
    return [board, other]


# Sets and dicts.


def sets_combine(p):
    evens, small = {x for x in range(p) if x % 2 == 0}, {1, 2}
    return [evens | small, evens - small, sorted(evens ^ small), small <= evens]


def dicts_keep_their_order(p):
    ages = {"z": 1, "a": p}
    ages["m"] = ages.pop("z") + ages.setdefault("b", 2)
    return [list(ages.items()), ages == {"m": 3, "b": 2, "a": p}]


def dicts_come_from_keys(p):
    return [list(dict.fromkeys([3, p, 3, 1]))]


def counters_count(p):
    counts = Counter([1, p, p, 2, 2])
    return [counts.most_common(2), counts[9], len(counts)]


def default_dicts_add_keys(p):
    groups = defaultdict(list)
    for x in range(p):
        groups[x % 3].append(x)
    return [groups[7], list(groups.values())]


def default_dicts_take_a_constant(p):
    least, pairs = defaultdict(lambda: float("inf")), defaultdict(lambda: (0, -1))
    flags, inner = defaultdict(bool), defaultdict(dict)
    least[1] = min(least[1], p)
    inner[1][2] = inner[2].get(2, p)
    return [least[1], least[2] > sys.maxsize, pairs[p], flags[p], len(flags), sorted(inner[2])]


def a_default_dict_as_a_memo(p):
    if STEPS[p] == -1:
        STEPS[p] = STEPS[2] + 1
    return [STEPS[p], STEPS[0]]


def counters_are_copied_and_updated(p):
    first = Counter([p, 1, p])
    second = Counter(first)
    second[1] -= 3
    second.update(x % 2 for x in range(3))
    second.update((7, p))
    return [list(first.elements()), list(second.elements()), list(second.items())]


def kinds_of_dict_keep_their_habits(p):
    kinds = [{1: p}, Counter([1]), defaultdict(list)]
    copies = [copy.copy(x) for x in kinds]
    counts = Counter(kinds[0])
    counts.update("aa")
    return [
        [(isinstance(x, Counter), isinstance(x, defaultdict)) for x in copies],
        [copies[1][7], copies[2][7], counts[7], counts["a"], len(kinds[2]), len(copies[2])],
        list(Counter(Point(p, p)).items()),
    ]


def letters_are_swapped(p):
    return [bin(p).translate(str.maketrans("01b", "10x")), "aZ-1".swapcase()]


def powers_of_math_are_floats(p):
    whole = [(x**0.5).is_integer() for x in (p, 9)]
    return [int(math.pow(3, 40)), int(math.pow(p, -1) * 12), int(math.fabs(-p)), whole]


def shallow_copies_share_their_rows(p):
    rows = [[p], [1]]
    other = copy.copy(rows)
    other[0].append(2)
    other.pop()
    return [rows, other, copy.copy((p, 1))]


def a_set_has_an_order_by_distinct_keys(p):
    return [sorted({p, 1, 9}, key=lambda x: x % 7, reverse=True), {p}.pop()]


def methods_take_a_star(p):
    return [sorted({p}.union(*[[1], {2}])), sorted({p}.union(*(range(x) for x in ())))]


def last_arguments_go_by_name(p):
    return [list(itertools.combinations((p, 1, 2), r=2)), int("11", base=p), sum([1], start=p)]


def a_counter_at_the_top(p):
    return [LETTERS["s"], LETTERS["z"], sorted(LETTERS.items())]


def a_default_dict_at_the_top(p):
    return [(q, r) for q in NEXT[p] for r in [*NEXT[q], 0]]


def a_sieve_at_the_top(p):
    return [[q for q in range(LIMIT) if SIEVE[q]], sum(SIEVE), len(SIEVE)]


def a_byte_array_marks(p):
    seen = bytearray(p)
    seen[2] = True
    return [list(seen)]


# Queues.


def a_deque_searches_breadth_first(p):
    distance, waiting = {p: 0}, deque([p])
    while waiting:
        here = waiting.popleft()
        for there in here - 1, here // 2:
            if there >= 0 and there not in distance:
                distance[there] = distance[here] + 1
                waiting.append(there)
    return [list(distance.items())]


def a_deque_has_two_ends(p):
    row = deque(range(p))
    row.rotate(2)
    row.appendleft(row.pop())
    row.extend([9])
    return [tuple(row), row[0], row[-1], len(row), 9 in row]


def a_heap_has_the_layout_of_cpython(p):
    waiting = [x * 5 % 7 for x in range(p * 2)]
    heapq.heapify(waiting)
    heapq.heappush(waiting, -1)
    taken = [heapq.heappop(waiting), heapq.heapreplace(waiting, 9), heapq.heappushpop(waiting, 3)]
    return [taken, waiting]


def the_few_smallest(p):
    return [heapq.nsmallest(2, [p, 1, 4]), heapq.nlargest(2, [-p, 1, 4], key=abs)]


def bisection_keeps_a_list_sorted(p):
    row = [1, 4, 9]
    bisect.insort(row, p)
    bisect.insort_left(row, 4)
    return [row, bisect.bisect(row, 4), bisect.bisect_left(row, 4)]


# Named tuples.


def named_tuples_have_fields(p):
    point, piles = Point(p), Piles(x=1, y=p)
    return [point.x, point.y, piles.x, piles[0], point._replace(y=2), piles]


def named_tuples_are_tuples(p):
    x, y = point = Point(p, 1)
    return [point == (p, 1), point + (y,), point[::-1], len(point), sorted([point, Point(1)])]


def named_tuples_are_keys(p):
    return [{Point(p): 1}[Point(p, 0)], Point(1) in {Point(2), Point(1)}]


# Functions.


def parameters_of_every_kind(p):
    return [_weighed(p), _weighed(1, 2, 3, by=p)]


def _weighed(first, *others, by=2):
    return first + by * sum(others)


def closures_share_a_variable(p):
    total = 0

    def add(x):
        nonlocal total
        total += x

    add(p)
    late = [lambda: x for x in range(3)]
    return [total, [f() for f in late]]


def defaults_are_bound_early(p):
    early = [lambda by=1, x=x: x * by for x in range(3)]

    def grow(row=[p]):
        row.append(1)
        return len(row)

    return [[f() for f in early], early[2](5), early[2](5, p), grow(), grow(), grow([])]


def methods_are_values(p):
    row = [5, p, 1]
    return [max(WEIGHT, key=WEIGHT.get), sorted(range(3), key=row.__getitem__), *map(str.upper, "a")]  # fmt: skip


def operators_are_values(p):
    rows = [(1, p), (2, 0)]
    return [min(rows, key=itemgetter(1)), itemgetter(1, 0)(rows[0]), sorted([1, p], key=neg)]


def partial_and_reduce(p):
    return [partial(pow, 2)(p), reduce(lambda a, b: a * 2 + b, range(p), 1)]


def a_global_that_is_only_read(p):
    global LIMIT
    return [LIMIT - p]


def the_walrus_binds(p):
    return [[last := x for x in range(p) if (square := x * x) < 9], last, square]


def loops_have_an_else(p):
    for d in range(2, p):
        if p % d == 5:
            break
    else:
        d = -d
    while p:
        p //= 2
        if p == 1:
            break
    else:
        p = 9
    return [d, p]


# Iterators.


def generators_are_lazy(p):
    squares = (x * x for x in itertools.count(1))
    return [next(squares), list(itertools.takewhile(lambda x: x < p * 4, squares)), next(squares)]


def iterators_are_used_up(p):
    pairs = zip(range(p), "abc")
    return [list(pairs), list(pairs)]


def arrangements_come_in_order(p):
    yield from itertools.combinations(range(4), 3)
    yield from itertools.permutations("ab")
    yield from itertools.product((0, p), repeat=2)


def runs_are_grouped(p):
    return [(k, len(list(run))) for k, run in itertools.groupby("aabccc")] + [
        list(itertools.accumulate(range(p)))
    ]


# Caches and memos.


@cache
def _fibonacci(n):
    return n if n < 2 else _fibonacci(n - 1) + _fibonacci(n - 2)


def a_cache_makes_recursion_quick(p):
    return [_fibonacci(p * 20)]


@lru_cache(maxsize=None)
def _below(n):
    yield from range(n)


def a_cached_generator_is_never_spent(p):
    return [list(_below(p)), list(_below(p))]


def an_inner_cache_lasts_one_call(p):
    def ways(step):
        @cache
        def count(n):
            return int(n == 0) if n <= 0 else count(n - 1) + count(n - step)

        return count(p * 10)

    return [ways(2), ways(3)]


def _paths(a, b):
    if (a, b) in PATHS:
        return PATHS[a, b]
    PATHS[a, b] = found = _paths(a - 1, b) + _paths(a, b - 1) if a and b else 1
    return found


def a_dict_as_a_memo(p):
    return [_paths(p * 5, p * 5), PATHS.get((1, 1)), PATHS.get((99, 1), -1)]


def a_memo_by_setdefault(p):
    return [FIRST_SEEN.setdefault(x, x * 2) for x in (p, 1, p)] + [FIRST_SEEN[p], 2 in FIRST_SEEN]


def a_list_as_a_memo(p):
    if HALVES[p] is None:
        HALVES[p] = p // 2
    return [HALVES[p], HALVES[p - 9], HALVES[0]]


# Moves.


def moves_of_every_kind(p):
    return [p, Sum([1, Sum([2, p])]), Move((1, "a"), [p]), WIN, FIRST]


def a_bare_ending(p):
    return [q for q in range(p) if q > p] or LOSE


# What the evaluator must leave to CPython.


def identity_of_a_nested_constant(p):
    return [RULES[1] is LUCKY]


@cache
def _listed(n):
    return list(range(n))


def identity_of_a_cached_list(p):
    return [_listed(p) is _listed(p)]


NO_LISTS = defaultdict(list)


def identity_of_two_defaults(p):
    return [NO_LISTS[1] is NO_LISTS[p]]


def identity_of_numbers(p):
    return [p * 1000 is p * 1000]


@cache
def _label(flag, width):
    return str(flag).zfill(width)


def a_cache_that_takes_true_for_one(p):
    return [_label(1, 1), _label(p > 0, 1)]


def a_cache_that_takes_one_for_true(p):
    return [_label(p > 0, 2), _label(1, 2)]


def a_set_that_takes_true_for_one(p):
    return [{p > 0, 1}]


def a_named_tuple_that_equals_a_plain_one(p):
    return [{Point(p, 0), (p, 0)}]


def the_order_of_a_set(p):
    return [tuple({p, 64, 1})]


def a_change_to_a_cached_list(p):
    _listed(2).append(p)
    return [_listed(2)]


def a_change_to_a_global_list(p):
    SEEN.append(p)
    return [len(SEEN)]


def a_change_to_a_value_in_a_memo(p):
    SHAPES[p] = row = []
    row.append(1)
    return [SHAPES[p]]


def an_entry_of_a_memo_that_is_written_twice(p):
    SCRATCH[0] = p
    SCRATCH[0] = 1
    return [SCRATCH[0]]


def two_defaults_for_one_entry_of_a_memo(p):
    return [FIRST_SEEN.setdefault(0, p), FIRST_SEEN.setdefault(0, 1)]


def a_translation_by_a_default_dict(p):
    return ["ab".translate(defaultdict(lambda: 120))]


def a_translation_by_a_counter(p):
    return ["ab".translate(Counter([97] * 120))]


def a_copy_of_a_named_tuple(p):
    point = Point(p)
    return [copy.copy(point) is point]


def a_default_that_all_keys_share(p):
    lists = defaultdict(lambda: USUAL)
    return [lists[p]]


def a_counter_updated_by_a_dict(p):
    counts = Counter()
    counts.update({1: p})
    return [counts[1]]


def a_set_sorted_by_equal_keys(p):
    return sorted({p, 8, 1}, key=lambda x: x % 2)


def a_default_dict_whose_length_is_asked(p):
    return [ASKED[p], len(ASKED)]


def a_global_that_is_bound_anew(p):
    global CALLS
    CALLS += 1
    return [CALLS]


def a_deep_copy_of_one_row_twice(p):
    board = copy.deepcopy([[0]] * 2)
    board[0][0] = p
    return [board]


def an_integer_beyond_128_bits(p):
    return [p**99 % 7]


def a_try_statement(p):
    try:
        return [p // 0]
    except ZeroDivisionError:
        return [0]


SNIPPETS = {
    name: function
    for name, function in list(vars().items())
    if getattr(function, "__module__", "") == __name__ and name[0] != "_" and "_" in name
}
