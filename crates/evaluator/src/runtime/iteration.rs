//! Walking whatever is iterable, apart from a generator, which the machine resumes.

use super::heap::Heap;
use super::numbers::small;
use super::sequences::Steps;
use super::value::{PyValue, ValueKind};
use super::{dicts, queues, records};
use crate::stop::{Result, Stop, require};

/// A loop's state: the iterable, the next index, and the change count of a dict or deque when the
/// loop began.
pub(crate) type Cursor = [PyValue; 3];

/// Begins a loop over `source`. Returns its state, and whether its order may differ from CPython's,
/// as a set's does. Such a `source` is refused unless `in_any_order`.
#[inline]
pub(crate) fn begin(
    heap: &mut Heap,
    source: PyValue,
    in_any_order: bool,
) -> Result<(Cursor, bool)> {
    let mut changes = PyValue::ZERO;
    let is_shuffled = match heap.kind(source) {
        ValueKind::TUPLE | ValueKind::LIST | ValueKind::STR => false,
        ValueKind::RANGE | ValueKind::GENERATOR | ValueKind::ARRANGEMENTS => false,
        // Even with one element, a mutable set or a bag (a list made from a set) counts as
        // unordered, since it might grow during the loop.
        ValueKind::SET | ValueKind::BAG => !heap.span(source).is_empty(),
        ValueKind::FROZEN_SET => heap.span(source).len() > 1,
        ValueKind::SUM => return begin_parts(heap, source, in_any_order),
        ValueKind::RECORD => {
            return Ok(([records::plain(heap, source)?, PyValue::ZERO, changes], false));
        }
        ValueKind::DEQUE | ValueKind::BYTES => {
            changes = queues::changes(heap, source);
            false
        }
        ValueKind::DICT | ValueKind::VIEW => {
            changes = dicts::changes(heap, view_of(heap, source).0);
            false
        }
        _ => return Err(Stop::Uncovered),
    };
    if is_shuffled {
        if !in_any_order {
            return Err(Stop::SetOrder);
        }
        heap.raise_fence()?;
    }
    Ok(([source, PyValue::ZERO, changes], is_shuffled))
}

#[cold]
fn begin_parts(heap: &mut Heap, sum: PyValue, in_any_order: bool) -> Result<(Cursor, bool)> {
    begin(heap, heap.items(sum)[0], in_any_order)
}

fn view_of(heap: &Heap, source: PyValue) -> (PyValue, PyValue) {
    match (heap.kind(source), heap.items(source)) {
        (ValueKind::VIEW, &[dict, view]) => (dict, view),
        _ => (source, dicts::OF_KEYS),
    }
}

/// The next item of a loop, or `None` at its end. The machine itself walks generators, and objects
/// that store their elements directly, such as lists and sets.
pub(crate) fn next(heap: &mut Heap, [source, index, changes]: Cursor) -> Result<Option<PyValue>> {
    let index = index.as_index();
    match heap.kind(source) {
        ValueKind::RANGE => {
            let range = Steps::of_range(heap, source);
            Ok((index < range.len).then(|| PyValue::int(range.get(index))))
        }
        ValueKind::ARRANGEMENTS => next_arrangement(heap, source),
        ValueKind::DEQUE | ValueKind::BYTES => {
            require(changes == queues::changes(heap, source))?;
            Ok(heap.items(queues::items(heap, source)).get(index).copied())
        }
        _ => {
            let (dict, view) = view_of(heap, source);
            require(changes == dicts::changes(heap, dict))?;
            Ok(dicts::entry(heap, dict, view, index))
        }
    }
}

/// The elements of `source` in an object that stores them directly. A list, say, is returned as it
/// is, and a range becomes a tuple.
#[inline]
pub(crate) fn collection(heap: &mut Heap, source: PyValue) -> Result<PyValue> {
    if heap.kind(source).is_collection() { Ok(source) } else { listed(heap, source) }
}

fn listed(heap: &mut Heap, source: PyValue) -> Result<PyValue> {
    match heap.kind(source) {
        ValueKind::SUM => Ok(heap.items(source)[0]),
        ValueKind::RECORD => records::plain(heap, source),
        ValueKind::DEQUE | ValueKind::BYTES => {
            heap.copy(ValueKind::TUPLE, heap.span(queues::items(heap, source)))
        }
        ValueKind::RANGE => {
            let range = Steps::of_range(heap, source);
            // A range too large for memory is left to CPython, which need not store it:
            // `sum(range(10**9))`.
            heap.reserve(range.len).map_err(|_| Stop::Uncovered)?;
            let address = heap.begin();
            (0..range.len).for_each(|index| heap.push(PyValue::int(range.get(index))));
            Ok(heap.finish(address, ValueKind::TUPLE))
        }
        ValueKind::DICT | ValueKind::VIEW => {
            let (dict, view) = view_of(heap, source);
            let items: Vec<_> = (0..).map_while(|at| dicts::entry(heap, dict, view, at)).collect();
            Ok(heap.object(ValueKind::TUPLE, &items))
        }
        _ => Err(Stop::Uncovered),
    }
}

/// A tuple, a list or a string with the elements of `source`, in Python's order.
#[inline(always)]
pub(crate) fn sequence(heap: &mut Heap, source: PyValue) -> Result<PyValue> {
    if heap.kind(source).is_sequence() { Ok(source) } else { in_order(heap, source) }
}

fn in_order(heap: &mut Heap, source: PyValue) -> Result<PyValue> {
    let collection = collection(heap, source)?;
    match heap.open(collection) {
        (kind, _) if kind.is_sequence() => Ok(collection),
        (_, span) if span.len() <= 1 => heap.copy(ValueKind::TUPLE, span),
        _ => Err(Stop::SetOrder),
    }
}

/// The iterators of `itertools` that pick one element for each place of a tuple.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrangement {
    Product,
    Combinations,
    WithReplacement,
    Permutations,
}

const ARRANGEMENTS: [Arrangement; 4] = [
    Arrangement::Product,
    Arrangement::Combinations,
    Arrangement::WithReplacement,
    Arrangement::Permutations,
];
const FRESH: PyValue = PyValue::int(0);
const UNDER_WAY: PyValue = PyValue::int(1);
const SPENT: PyValue = PyValue::int(2);

/// Makes an `itertools` iterator. The object holds the [`Arrangement`], its progress, and, for each
/// place of the tuple, a pool of elements and an index into that pool.
pub(crate) fn arrangements(
    heap: &mut Heap,
    arrangement: Arrangement,
    sources: &[PyValue],
    repeat: PyValue,
) -> Result<PyValue> {
    let mut pools = smallvec::SmallVec::<[PyValue; 4]>::new();
    for &source in sources {
        let pool = sequence(heap, source)?;
        pools.push(heap.copy(ValueKind::TUPLE, heap.span(pool))?);
    }
    let repeat = match (arrangement, repeat) {
        (Arrangement::Permutations, PyValue::NONE) => heap.span(pools[0]).len(),
        _ => usize::try_from(small(repeat)?).map_err(|_| Stop::Uncovered)?,
    };
    require(repeat < 1 << 20)?;
    heap.reserve(2 * repeat * pools.len())?;
    let is_distinct = matches!(arrangement, Arrangement::Combinations | Arrangement::Permutations);
    let first_index = |place: usize| if is_distinct { place } else { 0 };
    let places = || pools.iter().copied().cycle().take(repeat * pools.len()).enumerate();
    let is_empty = places().any(|(place, pool)| first_index(place) >= heap.span(pool).len());
    let address = heap.begin();
    heap.push(PyValue::count(arrangement as usize));
    heap.push(if is_empty { SPENT } else { FRESH });
    for (place, pool) in places() {
        heap.push(pool);
        heap.push(PyValue::count(first_index(place)));
    }
    Ok(heap.finish(address, ValueKind::ARRANGEMENTS))
}

fn next_arrangement(heap: &mut Heap, iterator: PyValue) -> Result<Option<PyValue>> {
    heap.unlock(iterator)?;
    let progress = heap.items(iterator)[1];
    if progress == SPENT || (progress == UNDER_WAY && !advance(heap, iterator)?) {
        heap.items_mut(iterator)[1] = SPENT;
        return Ok(None);
    }
    heap.items_mut(iterator)[1] = UNDER_WAY;
    let address = heap.begin();
    for place in heap.span(iterator).skip(2).step_by(2) {
        heap.push(heap.items(heap.word(place))[heap.word(place + 1).as_index()]);
    }
    Ok(Some(heap.finish(address, ValueKind::TUPLE)))
}

/// Moves the indices on in lexicographic order; `false` after the last.
fn advance(heap: &mut Heap, iterator: PyValue) -> Result<bool> {
    let arrangement = ARRANGEMENTS[heap.items(iterator)[0].as_index()];
    let places = heap.span(iterator).len() / 2 - 1;
    let index = |heap: &Heap, place: usize| heap.items(iterator)[3 + 2 * place].as_index();
    // The least index, from `least` on, that `place` may take, given the indices of earlier places.
    let free = |heap: &Heap, place: usize, least: usize| {
        let len = heap.span(heap.items(iterator)[2 + 2 * place]).len();
        match arrangement {
            Arrangement::Combinations => (least + places - place <= len).then_some(least),
            Arrangement::Permutations => (least..len).find(|&at| {
                heap.charge(place);
                (0..place).all(|before| index(heap, before) != at)
            }),
            _ => (least < len).then_some(least),
        }
    };
    let movable =
        (0..places).rev().find_map(|at| Some(at).zip(free(heap, at, index(heap, at) + 1)));
    let Some((first, mut next)) = movable else { return Ok(false) };
    for place in first..places {
        heap.descend(4, 0)?;
        if place > first {
            let least = match arrangement {
                Arrangement::Combinations => next + 1,
                Arrangement::WithReplacement => next,
                _ => 0,
            };
            next = free(heap, place, least).ok_or(Stop::Uncovered)?;
        }
        heap.items_mut(iterator)[3 + 2 * place] = PyValue::count(next);
    }
    Ok(true)
}
