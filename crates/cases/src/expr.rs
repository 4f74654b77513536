//! Bounds and lengths, which may depend on earlier fields.

use std::fmt;

use boyi_term::{Datum, Extent, Inputs, Interval, Operator, Sort, Subroutine};
use boyi_term::{Term, Written};

use crate::Int;

/// The largest magnitude of a bound. It leaves room to add and subtract bounds in an [`Int`].
pub(crate) const MAX_BOUND: Int = Int::pow(10, 36);
/// Every value that a bound can have.
pub(crate) const ANY_BOUND: Interval = Interval { lo: -MAX_BOUND, hi: MAX_BOUND };

/// An integer expression over earlier integer fields. Any integer converts into one. Two are equal
/// if they are written alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expr {
    term: Term,
    /// The value, if it depends on no field or index.
    constant: Option<Int>,
    /// The [slot](crate::Field::slot) of each field that the expression mentions.
    slots: Vec<usize>,
    has_index: bool,
}

/// The values of the variables in a bound: each integer field, by its [slot](crate::Field::slot),
/// and after those the index `i` of the current element or row.
struct Slots<'a> {
    slots: &'a [Int],
    index: usize,
}

impl Inputs for Slots<'_> {
    fn input(&self, place: usize) -> Option<Datum> {
        Some(self.slots.get(place).copied().unwrap_or(self.index as Int).into())
    }
}

/// `span`, clamped to the magnitude that a bound may have.
pub(crate) fn within_limits(span: Interval) -> Interval {
    let [lo, hi] = [span.lo, span.hi].map(|side| side.clamp(-MAX_BOUND, MAX_BOUND));
    Interval { lo, hi }
}

impl Expr {
    fn of(Written(term): Written) -> Self {
        let constant = term.integer(&[0; 0]).filter(|&value| ANY_BOUND.contains(value));
        Self { term, constant, slots: Vec::new(), has_index: false }
    }

    /// An earlier integer field. Unless a field has that name, `i` is the index of the element or
    /// row, from 1.
    pub fn field(name: &str) -> Self {
        Self::of(Written::local(name, Sort::INTEGER))
    }

    /// `operator` applied to two expressions. Panics unless it takes two integers.
    pub fn binary(operator: Operator, left: impl Into<Self>, right: impl Into<Self>) -> Self {
        Self::of(Written::apply(operator, &[left.into().term.into(), right.into().term.into()]))
    }

    /// A function of other expressions, shown in messages as `name(arguments)`.
    pub fn call(name: &'static str, function: fn(&[Int]) -> Int, arguments: Vec<Self>) -> Self {
        let arguments = Vec::from_iter(arguments.iter().map(|argument| Written(argument.term)));
        Self::of(Subroutine::foreign(name, function).call(&arguments))
    }

    /// The value, if it depends on no field or index.
    pub fn constant(&self) -> Option<Int> {
        self.constant
    }

    /// The expression as a term that prints as it was written. Once it is part of a
    /// [`Format`](crate::Format), each field in it is the input numbered by that field's
    /// [slot](crate::Field::slot), and `i` is the format's [index](crate::Format::index).
    pub fn term(&self) -> Term {
        self.term
    }

    /// The value, given that of each field in `slots`, and the `index` that `i` stands for. `None`
    /// on overflow or division by zero.
    #[inline]
    pub(crate) fn value(&self, slots: &[Int], index: usize) -> Option<Int> {
        if self.constant.is_some() {
            return self.constant;
        }
        if let Some(slot) = self.slot() {
            return Some(slots[slot]);
        }
        self.term.integer(&Slots { slots, index }).filter(|&value| ANY_BOUND.contains(value))
    }

    /// An interval that holds the value, given the range of each field and of the index `i`.
    pub(crate) fn span(&self, slots: &[Interval], index: Interval) -> Interval {
        if let Some(value) = self.constant {
            return Interval::point(value);
        }
        if let Some(slot) = self.slot() {
            return slots[slot];
        }
        let extents = Vec::from_iter(slots.iter().chain([&index]).map(|&span| Extent::from(span)));
        within_limits(self.term.extent(&extents).values)
    }

    /// The field's [slot](crate::Field::slot), if the expression is a bare field such as `n`.
    pub(crate) fn slot(&self) -> Option<usize> {
        self.term.as_variable().and(self.slots.first().copied())
    }

    /// Turns each name into a numbered variable, with the number that `scope` last pairs with that
    /// name. If no field is called `i`, then `i` gets the number `index`. The error is a name that
    /// is not found.
    pub(crate) fn resolve(
        &mut self,
        scope: &[(String, usize)],
        index: Option<usize>,
    ) -> Result<(), String> {
        let mut inputs = Vec::new();
        (self.slots, self.has_index) = (Vec::new(), false);
        for part in self.term.parts() {
            let Some(name) = part.as_variable().map(|variable| &variable.name) else { continue };
            let slot = scope.iter().rfind(|known| known.0 == *name).map(|known| known.1);
            let place = slot.or(index.filter(|_| name == "i")).ok_or_else(|| name.clone())?;
            self.slots.extend(slot);
            self.has_index |= slot.is_none();
            inputs.push((part, Written::input(place, name, Sort::INTEGER).0));
        }
        self.term = self.term.substitute(&inputs);
        Ok(())
    }

    pub(crate) fn mentions(&self, slot: usize) -> bool {
        self.slots.contains(&slot)
    }

    pub(crate) fn mentions_index(&self) -> bool {
        self.has_index
    }
}

impl From<Int> for Expr {
    fn from(number: Int) -> Self {
        Self::of(number.into())
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.term.fmt(f)
    }
}
