//! The builtins and methods that are written in Rust, by name. A method's name begins with a dot.
//!
//! Most that call the user's code or return an iterator, such as `map`, are in `models.py` instead.

use std::cmp::Ordering;

use super::compare::{require_hashable, truth};
use super::heap::Heap;
use super::iteration::{Arrangement, arrangements, collection, sequence};
use super::numbers::{self, integer};
use super::value::{PyValue, ValueKind};
use super::{
    dicts, formatting, lists, math, methods, operators, queues, records, sequences, sets, sharing,
    strings,
};
use crate::stop::{Result, Stop, require};
use boyi_syntax::tree::{BinaryOp, Builtin, UnaryOp};

type Implementation = fn(&mut Heap, &[PyValue]) -> Result<PyValue>;

pub(crate) struct Native {
    pub(crate) name: &'static str,
    pub(crate) builtin: Option<Builtin>,
    least: usize,
    most: usize,
    /// The indices of the arguments that the function reads to their end. The library cannot run a
    /// generator, so the compiler collects one into a list before passing it as such an argument.
    iterates: &'static [usize],
    pub(crate) run: Implementation,
}

impl Native {
    pub(crate) fn takes(&self, count: usize) -> bool {
        (self.least..=self.most).contains(&count)
    }

    pub(crate) fn iterates(&self, index: usize, count: usize) -> bool {
        self.iterates.contains(&index)
            && (count == 1 || !matches!(self.builtin, Some(Builtin::Min | Builtin::Max)))
    }

    const fn iterating(self, iterates: &'static [usize]) -> Self {
        Self { iterates, ..self }
    }
}

const fn native(name: &'static str, least: usize, most: usize, run: Implementation) -> Native {
    Native { name, builtin: None, least, most, iterates: &[], run }
}

const fn builtin(builtin: Builtin, least: usize, most: usize, run: Implementation) -> Native {
    Native { builtin: Some(builtin), ..native(builtin.as_str(), least, most, run) }
}

/// The builtin that `value` is, if it is one of this table.
fn as_builtin(heap: &Heap, value: PyValue) -> Result<Builtin> {
    require(heap.kind(value) == ValueKind::NATIVE)?;
    LIBRARY[heap.items(value)[0].as_index()].builtin.ok_or(Stop::Uncovered)
}

pub(crate) fn find(name: &str) -> Option<u8> {
    LIBRARY.iter().position(|native| native.name == name).map(|index| index as u8)
}

/// The name of the function that sorts a newly made list in place and returns it, for `sorted`.
pub(crate) const SORT_NEW_LIST: &str = "<sort new list>";
const MANY: usize = usize::MAX;
const FIRST_FOUR: &[usize] = &[0, 1, 2, 3];

fn none<T>(result: Result<T>) -> Result<PyValue> {
    result.map(|_| PyValue::NONE)
}

/// `list(...)`, and the first step of `sorted(...)`. For a set of several elements it gives a
/// *bag*: a list whose order only CPython knows.
fn new_list(heap: &mut Heap, arguments: &[PyValue]) -> Result<PyValue> {
    let Some(&source) = arguments.first() else { return Ok(heap.object(ValueKind::LIST, &[])) };
    let source = collection(heap, source)?;
    let (kind, span) = heap.open(source);
    let is_ordered = kind.is_sequence() || span.len() <= 1;
    heap.has_shuffled |= !is_ordered;
    heap.copy(if is_ordered { ValueKind::LIST } else { ValueKind::BAG }, span)
}

fn new_tuple(heap: &mut Heap, arguments: &[PyValue]) -> Result<PyValue> {
    let Some(&source) = arguments.first() else { return Ok(heap.object(ValueKind::TUPLE, &[])) };
    let source = sequence(heap, source)?;
    match heap.open(source) {
        (ValueKind::TUPLE, _) => Ok(source),
        (_, span) => heap.copy(ValueKind::TUPLE, span),
    }
}

fn new_set(heap: &mut Heap, kind: ValueKind, arguments: &[PyValue]) -> Result<PyValue> {
    let Some(&source) = arguments.first() else { return Ok(heap.object(kind, &[])) };
    let source = collection(heap, source)?;
    sets::make(heap, kind, source)
}

fn new_dict(heap: &mut Heap, arguments: &[PyValue]) -> Result<PyValue> {
    let dict = dicts::empty(heap, dicts::PLAIN);
    arguments.iter().try_for_each(|&source| dicts::update(heap, dict, source)).map(|()| dict)
}

fn new_defaultdict(heap: &mut Heap, factory: PyValue) -> Result<PyValue> {
    let default = match as_builtin(heap, factory)? {
        Builtin::Bool => PyValue::FALSE,
        Builtin::Int => PyValue::ZERO,
        Builtin::List => heap.object(ValueKind::LIST, &[]),
        Builtin::Set => heap.object(ValueKind::SET, &[]),
        Builtin::Dict => dicts::empty(heap, dicts::PLAIN),
        _ => return Err(Stop::Uncovered),
    };
    Ok(dicts::with_default(heap, default))
}

/// `defaultdict(lambda: default)`.
fn new_defaultdict_of(heap: &mut Heap, default: PyValue) -> Result<PyValue> {
    if heap.kind(default) != ValueKind::FLOAT {
        require_hashable(heap, default)?;
    }
    Ok(dicts::with_default(heap, default))
}

fn new_counter(heap: &mut Heap, arguments: &[PyValue]) -> Result<PyValue> {
    let counter = dicts::empty(heap, dicts::COUNTER);
    match *arguments {
        [counts] if heap.kind(counts) == ValueKind::DICT => dicts::update(heap, counter, counts)?,
        _ => new_list(heap, arguments).and_then(|items| dicts::tally(heap, counter, items))?,
    }
    Ok(counter)
}

fn new_sum(heap: &mut Heap, parts: PyValue) -> Result<PyValue> {
    let parts = collection(heap, parts)?;
    let (kind, span) = heap.open(parts);
    heap.has_shuffled |= !kind.is_sequence();
    let parts = match kind {
        ValueKind::TUPLE => parts,
        _ => heap.copy(if kind.is_sequence() { ValueKind::TUPLE } else { ValueKind::BAG }, span)?,
    };
    Ok(heap.object(ValueKind::SUM, &[parts]))
}

fn parts(heap: &mut Heap, position: PyValue) -> Result<PyValue> {
    match heap.kind(position) {
        ValueKind::SUM => new_tuple(heap, &[position]),
        _ => Ok(heap.object(ValueKind::TUPLE, &[position])),
    }
}

fn sorted(heap: &mut Heap, list: PyValue, descending: Option<&PyValue>) -> Result<PyValue> {
    let descending = descending.map_or(Ok(0), |&flag| numbers::small(flag))? != 0;
    lists::sort(heap, list, descending).map(|()| list)
}

fn is_instance(heap: &mut Heap, value: PyValue, types: PyValue) -> Result<PyValue> {
    let types = if heap.kind(types) == ValueKind::TUPLE { heap.items(types) } else { &[types] };
    let kind = heap.kind(value);
    let missing = if kind == ValueKind::DICT { dicts::missing(heap, value) } else { dicts::PLAIN };
    for &class in types {
        let kinds: &[ValueKind] = match as_builtin(heap, class)? {
            Builtin::Int => &[ValueKind::INT, ValueKind::BIG, ValueKind::BOOL],
            Builtin::Bool => &[ValueKind::BOOL],
            Builtin::Str => &[ValueKind::STR],
            Builtin::Tuple => &[ValueKind::TUPLE, ValueKind::RECORD],
            Builtin::Float => &[ValueKind::FLOAT],
            Builtin::Dict => &[ValueKind::DICT],
            Builtin::Counter if missing == dicts::COUNTER => &[ValueKind::DICT],
            Builtin::DefaultDict if ![dicts::PLAIN, dicts::COUNTER].contains(&missing) => {
                &[ValueKind::DICT]
            }
            Builtin::Counter | Builtin::DefaultDict => &[],
            Builtin::List => &[ValueKind::LIST, ValueKind::BAG],
            Builtin::Set => &[ValueKind::SET],
            Builtin::FrozenSet => &[ValueKind::FROZEN_SET],
            Builtin::SumOfParts => &[ValueKind::SUM],
            _ => return Err(Stop::Uncovered),
        };
        if kinds.contains(&kind) {
            return Ok(PyValue::TRUE);
        }
    }
    Ok(PyValue::FALSE)
}

fn assign_slice(heap: &mut Heap, a: &[PyValue]) -> Result<PyValue> {
    let new = a.get(4).map(|&new| sequence(heap, new).map(|new| heap.items(new).to_vec()));
    none(lists::assign_slice(heap, a[0], [a[1], a[2], a[3]], new.transpose()?.as_deref()))
}

#[rustfmt::skip]
pub(crate) static LIBRARY: &[Native] = &[
    // What the compiler calls for Python's syntax, or in place of a builtin.
    native("<delete>", 2, 2, |h, a| none(operators::delete(h, a[0], a[1]))),
    native("<assign slice>", 4, 5, assign_slice),
    native(SORT_NEW_LIST, 1, 2, |h, a| sorted(h, a[0], a.get(1))),
    native("<sort>", 1, 2, |h, a| lists::unlock_any_order(h, a[0]).and_then(|()| none(sorted(h, a[0], a.get(1))))),
    native("<extend>", 2, 2, |h, a| collection(h, a[1]).and_then(|items| none(lists::extend(h, a[0], items)))),
    native("<integer>", 1, 1, |h, a| integer(h, a[0]).map(|_| a[0])),
    native("<sequence length>", 1, 1, |h, a| require(h.kind(a[0]) <= ValueKind::STR || h.kind(a[0]) == ValueKind::RANGE).and(operators::len(h, a[0]).map(PyValue::count))),
    native("<field>", 2, 2, |h, a| records::field(h, a[0], a[1])),
    native("<replace field>", 3, 3, |h, a| records::replace(h, a[0], a[1], a[2])),
    native("<memo key>", 3, 3, |h, a| sharing::memo_key(h, a[0], a[1], a[2])),
    native("<has key>", 2, 2, |h, a| dicts::get(h, a[0], a[1]).map(|value| PyValue::bool(value.is_some()))),
    native("<default dict>", 1, 1, |h, a| new_defaultdict_of(h, a[0])),
    native("<share>", 2, 2, |h, a| none(sharing::share(h, a[0], a[1], 0))),
    native("<product>", 1, MANY, |h, a| arrangements(h, Arrangement::Product, &a[1..], a[0])).iterating(&[1, 2, 3]),

    builtin(Builtin::Abs, 1, 1, |h, a| if a[0].is_int() && a[0].0 != i64::MIN { Ok(PyValue(a[0].0.abs())) } else { math::abs(h, a[0]) }),
    builtin(Builtin::Bin, 1, 1, |h, a| math::bin(h, a[0])),
    builtin(Builtin::Bool, 1, 1, |h, a| truth(h, a[0]).map(PyValue::bool)),
    builtin(Builtin::ByteArray, 1, 1, |h, a| queues::new_bytes(h, a[0])).iterating(&[0]),
    builtin(Builtin::Chr, 1, 1, |_, a| u8::try_from(numbers::small(a[0])?).ok().filter(u8::is_ascii).map(PyValue::letter).ok_or(Stop::Uncovered)),
    builtin(Builtin::Dict, 0, 1, new_dict).iterating(&[0]),
    builtin(Builtin::DivMod, 2, 2, |h, a| {
        let pair = [numbers::binary(h, BinaryOp::FloorDiv, a[0], a[1])?, numbers::binary(h, BinaryOp::Mod, a[0], a[1])?];
        Ok(h.object(ValueKind::TUPLE, &pair))
    }),
    builtin(Builtin::Float, 1, 1, |h, a| math::float(h, a[0])),
    builtin(Builtin::Format, 1, 2, formatting::format),
    builtin(Builtin::FrozenSet, 0, 1, |h, a| new_set(h, ValueKind::FROZEN_SET, a)).iterating(&[0]),
    builtin(Builtin::Int, 0, 2, math::int),
    builtin(Builtin::IsInstance, 2, 2, |h, a| is_instance(h, a[0], a[1])),
    builtin(Builtin::Len, 1, 1, |h, a| operators::len(h, a[0]).map(PyValue::count)),
    builtin(Builtin::List, 0, 1, new_list).iterating(&[0]),
    builtin(Builtin::Max, 1, MANY, |h, a| math::extreme(h, a, Ordering::Greater)).iterating(&[0]),
    builtin(Builtin::Min, 1, MANY, |h, a| math::extreme(h, a, Ordering::Less)).iterating(&[0]),
    builtin(Builtin::Ord, 1, 1, |_, a| require(a[0].is_letter()).map(|()| PyValue::int(a[0].as_letter().into()))),
    builtin(Builtin::Pow, 2, 3, math::pow),
    builtin(Builtin::Range, 1, 3, sequences::range),
    builtin(Builtin::Round, 1, 1, |h, a| math::rounded(h, a[0], f64::round_ties_even)),
    builtin(Builtin::Set, 0, 1, |h, a| new_set(h, ValueKind::SET, a)).iterating(&[0]),
    builtin(Builtin::Sorted, 1, 1, |h, a| new_list(h, a).and_then(|list| sorted(h, list, None))).iterating(&[0]),
    builtin(Builtin::Str, 1, 1, |h, a| formatting::string_of(h, a[0])),
    builtin(Builtin::Sum, 1, 2, math::sum).iterating(&[0]),
    builtin(Builtin::Tuple, 0, 1, new_tuple).iterating(&[0]),

    builtin(Builtin::Ceil, 1, 1, |h, a| math::rounded(h, a[0], f64::ceil)),
    builtin(Builtin::Comb, 2, 2, |h, a| math::choices(h, a[0], a[1], true)),
    builtin(Builtin::FAbs, 1, 1, |h, a| math::real(h, a[0], f64::abs)),
    builtin(Builtin::Factorial, 1, 1, |h, a| math::choices(h, a[0], a[0], false)),
    builtin(Builtin::Floor, 1, 1, |h, a| math::rounded(h, a[0], f64::floor)),
    builtin(Builtin::Gcd, 0, MANY, math::gcd),
    builtin(Builtin::ISqrt, 1, 1, |h, a| math::isqrt(h, a[0])),
    builtin(Builtin::Lcm, 0, MANY, math::lcm),
    builtin(Builtin::Log, 1, 2, math::log),
    builtin(Builtin::Log10, 1, 1, |h, a| math::real(h, a[0], f64::log10)),
    builtin(Builtin::Log2, 1, 1, |h, a| math::real(h, a[0], f64::log2)),
    builtin(Builtin::Perm, 1, 2, |h, a| math::choices(h, a[0], a[a.len() - 1], false)),
    builtin(Builtin::FloatPow, 2, 2, |h, a| math::real(h, a[0], |x| x).and_then(|base| numbers::binary(h, BinaryOp::Pow, base, a[1]))),
    builtin(Builtin::Prod, 1, 1, |h, a| math::fold(h, a[0], 1, i128::checked_mul)).iterating(&[0]),
    builtin(Builtin::Sqrt, 1, 1, |h, a| math::real(h, a[0], f64::sqrt)),
    builtin(Builtin::Trunc, 1, 1, |h, a| math::rounded(h, a[0], f64::trunc)),

    builtin(Builtin::Combinations, 2, 2, |h, a| arrangements(h, Arrangement::Combinations, &a[..1], a[1])).iterating(&[0]),
    builtin(Builtin::CombinationsWithReplacement, 2, 2, |h, a| arrangements(h, Arrangement::WithReplacement, &a[..1], a[1])).iterating(&[0]),
    builtin(Builtin::Permutations, 1, 2, |h, a| arrangements(h, Arrangement::Permutations, &a[..1], *a.get(1).unwrap_or(&PyValue::NONE))).iterating(&[0]),
    builtin(Builtin::Product, 0, MANY, |h, a| arrangements(h, Arrangement::Product, a, PyValue::int(1))).iterating(FIRST_FOUR),
    builtin(Builtin::BisectLeft, 2, 4, |h, a| lists::bisect(h, a, false)),
    builtin(Builtin::BisectRight, 2, 4, |h, a| lists::bisect(h, a, true)),
    builtin(Builtin::Counter, 0, 1, new_counter).iterating(&[0]),
    builtin(Builtin::DefaultDict, 1, 1, |h, a| new_defaultdict(h, a[0])),
    builtin(Builtin::Deque, 0, 1, queues::new_deque).iterating(&[0]),
    builtin(Builtin::NamedTuple, 2, MANY, records::make),
    builtin(Builtin::ShallowCopy, 1, 1, |h, a| if h.kind(a[0]) == ValueKind::TUPLE { Ok(a[0]) } else { methods::copy(h, a[0]) }),
    builtin(Builtin::DeepCopy, 1, 1, |h, a| sharing::deep_copy(h, a[0])),
    builtin(Builtin::Heapify, 1, 1, |h, a| none(queues::heapify(h, a[0]))),
    builtin(Builtin::HeapPop, 1, 1, |h, a| queues::heap_pop(h, a[0])),
    builtin(Builtin::HeapPush, 2, 2, |h, a| none(queues::heap_push(h, a[0], a[1]))),
    builtin(Builtin::HeapPushPop, 2, 2, |h, a| queues::heap_push_pop(h, a[0], a[1])),
    builtin(Builtin::HeapReplace, 2, 2, |h, a| queues::heap_replace(h, a[0], a[1])),
    builtin(Builtin::OperatorNeg, 1, 1, |h, a| numbers::unary(h, UnaryOp::USub, a[0])),
    builtin(Builtin::OperatorAdd, 2, 2, |h, a| operators::binary(h, BinaryOp::Add, a[0], a[1])),
    builtin(Builtin::OperatorAnd, 2, 2, |h, a| operators::binary(h, BinaryOp::BitAnd, a[0], a[1])),
    builtin(Builtin::OperatorMul, 2, 2, |h, a| operators::binary(h, BinaryOp::Mult, a[0], a[1])),
    builtin(Builtin::OperatorOr, 2, 2, |h, a| operators::binary(h, BinaryOp::BitOr, a[0], a[1])),
    builtin(Builtin::OperatorSub, 2, 2, |h, a| operators::binary(h, BinaryOp::Sub, a[0], a[1])),
    builtin(Builtin::OperatorXor, 2, 2, |h, a| operators::binary(h, BinaryOp::BitXor, a[0], a[1])),

    builtin(Builtin::Again, 1, 1, |h, a| Ok(h.object(ValueKind::AGAIN, a))),
    builtin(Builtin::Gain, 2, 2, |h, a| Ok(h.object(ValueKind::GAIN, a))),
    builtin(Builtin::Move, 2, 2, |h, a| Ok(h.object(ValueKind::MOVE, a))),
    builtin(Builtin::Score, 1, 1, |h, a| Ok(h.object(ValueKind::SCORE, a))),
    builtin(Builtin::SumOfParts, 1, 1, |h, a| new_sum(h, a[0])).iterating(&[0]),
    builtin(Builtin::Drop, 2, 2, |h, a| sequence(h, a[0]).and_then(|items| sequences::drop(h, items, a[1]))),
    builtin(Builtin::Parts, 1, 1, |h, a| parts(h, a[0])),
    builtin(Builtin::Put, 3, 3, |h, a| sequence(h, a[0]).and_then(|items| sequences::put(h, items, a[1], a[2]))),
    builtin(Builtin::Xor, 1, 1, |h, a| math::fold(h, a[0], 0, |a, b| Some(a ^ b))).iterating(&[0]),

    native(".append", 2, 2, |h, a| none(methods::append(h, a[0], a[1]))),
    native(".clear", 1, 1, |h, a| none(methods::clear(h, a[0]))),
    native(".copy", 1, 1, |h, a| methods::copy(h, a[0])),
    native(".count", 2, 4, methods::count),
    native(".extend", 2, 2, |h, a| none(methods::extend(h, a[0], a[1]))),
    native(".index", 2, 4, methods::index),
    native(".insert", 3, 3, |h, a| none(lists::insert(h, a[0], a[1], a[2]))),
    native(".pop", 1, 3, methods::pop),
    native(".remove", 2, 2, |h, a| none(methods::remove(h, a[0], a[1]))),
    native(".reverse", 1, 1, |h, a| lists::unlock(h, a[0]).map(|len| { h.charge(len); h.items_mut(a[0]).reverse(); PyValue::NONE })),

    native(".__contains__", 2, 2, |h, a| require(h.kind(a[0]) != ValueKind::SUM).and_then(|()| operators::contains(h, a[0], a[1])).map(PyValue::bool)),
    native(".__getitem__", 2, 2, |h, a| operators::index(h, a[0], a[1])),

    native(".appendleft", 2, 2, |h, a| none(queues::push(h, a[0], a[1], true))),
    native(".popleft", 1, 1, |h, a| queues::pop(h, a[0], true)),
    native(".rotate", 1, 2, |h, a| none(queues::rotate(h, a[0], *a.get(1).unwrap_or(&PyValue::int(1))))),

    native(".add", 2, 2, |h, a| sets::unlock(h, a[0]).and_then(|()| none(sets::add(h, a[0], a[1])))),
    native(".difference", 1, MANY, |h, a| methods::combine(h, BinaryOp::Sub, a)).iterating(&[1]),
    native(".difference_update", 2, 2, |h, a| none(methods::combine_in_place(h, BinaryOp::Sub, a))),
    native(".discard", 2, 2, |h, a| none(sets::discard(h, a[0], a[1]))),
    native(".intersection", 1, MANY, |h, a| methods::combine(h, BinaryOp::BitAnd, a)),
    native(".isdisjoint", 2, 2, |h, a| methods::combine(h, BinaryOp::BitAnd, a).map(|both| PyValue::bool(h.span(both).is_empty()))),
    native(".issubset", 2, 2, |h, a| methods::combine(h, BinaryOp::Sub, a).map(|rest| PyValue::bool(h.span(rest).is_empty()))),
    native(".issuperset", 2, 2, |h, a| methods::combine(h, BinaryOp::BitOr, a).map(|all| PyValue::bool(h.span(all).len() == h.span(a[0]).len()))),
    native(".symmetric_difference", 2, 2, |h, a| methods::combine(h, BinaryOp::BitXor, a)).iterating(&[1]),
    native(".union", 1, MANY, |h, a| methods::combine(h, BinaryOp::BitOr, a)).iterating(&[1]),
    native(".update", 2, 2, |h, a| none(methods::update(h, a))),

    native(".get", 2, 3, |h, a| Ok(dicts::get(h, a[0], a[1])?.or(a.get(2).copied()).unwrap_or(PyValue::NONE))),
    native(".items", 1, 1, |h, a| methods::view(h, a[0], dicts::OF_ITEMS)),
    native(".keys", 1, 1, |h, a| methods::view(h, a[0], dicts::OF_KEYS)),
    native(".setdefault", 3, 3, |h, a| methods::set_default(h, a[0], a[1], a[2])),
    native(".values", 1, 1, |h, a| methods::view(h, a[0], dicts::OF_VALUES)),

    native(".is_integer", 1, 1, |h, a| math::is_integer(h, a[0])),
    native(".bit_count", 1, 1, |h, a| integer(h, a[0]).map(|x| PyValue::int(x.unsigned_abs().count_ones().into()))),
    native(".bit_length", 1, 1, |h, a| integer(h, a[0]).map(|x| PyValue::int((128 - x.unsigned_abs().leading_zeros()).into()))),

    native(".endswith", 2, 4, |h, a| strings::has_end(h, a, <[_]>::ends_with)),
    native(".find", 2, 4, |h, a| Ok(strings::find(h, a, false)?.unwrap_or(PyValue::int(-1)))),
    native(".format", 1, MANY, |h, a| formatting::fill_in(h, a[0], &a[1..])),
    native(".isalpha", 1, 1, |h, a| strings::consists_of(h, a[0], |_| true, u8::is_ascii_alphabetic)),
    native(".isdigit", 1, 1, |h, a| strings::consists_of(h, a[0], |_| true, u8::is_ascii_digit)),
    native(".islower", 1, 1, |h, a| strings::consists_of(h, a[0], u8::is_ascii_alphabetic, u8::is_ascii_lowercase)),
    native(".isupper", 1, 1, |h, a| strings::consists_of(h, a[0], u8::is_ascii_alphabetic, u8::is_ascii_uppercase)),
    native(".join", 2, 2, |h, a| strings::join(h, a[0], a[1])).iterating(&[1]),
    native(".ljust", 2, 3, |h, a| strings::pad(h, a[0], a[1], *a.get(2).unwrap_or(&PyValue::letter(b' ')), false)),
    native(".lower", 1, 1, |h, a| strings::convert(h, a[0], u8::to_ascii_lowercase)),
    native(".lstrip", 1, 2, |h, a| strings::strip(h, a, true, false)),
    native(".replace", 3, 4, strings::replace),
    native(".rfind", 2, 4, |h, a| Ok(strings::find(h, a, true)?.unwrap_or(PyValue::int(-1)))),
    native(".rindex", 2, 4, |h, a| strings::find(h, a, true)?.ok_or(Stop::Uncovered)),
    native(".rjust", 2, 3, |h, a| strings::pad(h, a[0], a[1], *a.get(2).unwrap_or(&PyValue::letter(b' ')), true)),
    native(".rstrip", 1, 2, |h, a| strings::strip(h, a, false, true)),
    native(".split", 1, 3, strings::split),
    native(".startswith", 2, 4, |h, a| strings::has_end(h, a, <[_]>::starts_with)),
    native(".strip", 1, 2, |h, a| strings::strip(h, a, true, true)),
    native(".swapcase", 1, 1, |h, a| strings::convert(h, a[0], |letter| if letter.is_ascii_alphabetic() { letter ^ b' ' } else { *letter })),
    native(".upper", 1, 1, |h, a| strings::convert(h, a[0], u8::to_ascii_uppercase)),
    native(".zfill", 2, 2, |h, a| strings::zero_fill(h, a[0], a[1])),
];
