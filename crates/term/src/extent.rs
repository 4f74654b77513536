//! Interval arithmetic for written terms: bounds on a term's value, given bounds on its inputs.
//!
//! These bounds are called an [`Extent`]. If a formula's extent [is safe](Extent::is_safe), the
//! formula cannot overflow or raise on any legal input, even one that was never tried.

mod operators;

use crate::subroutine::Instruction;
use crate::{Body, Interval, Node, Operator, Origin, Reduce, Sort, Subroutine, Term};

/// The greatest magnitude that counts as safe. It leaves room below 2^127 for the intermediate
/// values of the printed helper functions.
const GREATEST_SAFE: i128 = i128::pow(10, 37);
const NO_ITEMS: Interval = Interval { lo: 0, hi: 0 };
const ANY_LENGTH: Interval = Interval { lo: 0, ..Interval::EVERYTHING };

/// Bounds on a number, or on the items of a sequence and on its length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Extent {
    /// Bounds on the number. For a sequence, they hold for every number in it.
    pub values: Interval,
    /// The length of the sequence, and of each of its rows.
    pub lengths: [Interval; 2],
    /// The greatest absolute value that can occur in computing it, intermediate results included.
    pub peak: i128,
    /// Whether computing it may divide by zero, read outside a sequence or fail in another way.
    pub may_fail: bool,
}

impl Extent {
    /// The bounds of a condition, whose value is 0 or 1.
    pub const TRUTH: Self = Self {
        values: Interval { lo: 0, hi: 1 },
        lengths: [NO_ITEMS; 2],
        peak: 1,
        may_fail: false,
    };
    /// Nothing is known: the value may be anything, and computing it may fail.
    pub const UNKNOWN: Self = Self {
        values: Interval::EVERYTHING,
        lengths: [ANY_LENGTH; 2],
        peak: i128::MAX,
        may_fail: true,
    };

    /// A number from `lo` to `hi`.
    pub fn number(lo: i128, hi: i128) -> Self {
        Interval::between(lo, hi).into()
    }

    /// The extent of a sequence of `shortest` to `longest` items, each of which has this extent.
    pub fn sequence(self, shortest: i128, longest: i128) -> Self {
        self.repeated(Interval::between(shortest, longest))
    }

    fn repeated(self, length: Interval) -> Self {
        let length = Interval { lo: length.lo.max(0), hi: length.hi.max(0) };
        Self { lengths: [length, self.lengths[0]], ..self }
    }

    /// Bounds on one item of the sequence that `self` bounds.
    pub fn item(self) -> Self {
        Self { lengths: [self.lengths[1], NO_ITEMS], ..self }
    }

    /// Bounds on the length of the sequence that `self` bounds.
    pub fn length(self) -> Interval {
        self.lengths[0]
    }

    /// The smallest extent that covers both this one and `other`.
    pub fn hull(self, other: Self) -> Self {
        let lengths = [0, 1].map(|depth| self.lengths[depth].hull(other.lengths[depth]));
        Self { values: self.values.hull(other.values), lengths, ..self }.after(&[other])
    }

    /// The same extent, marked as possibly failing unless `is_met`.
    pub fn requiring(self, is_met: bool) -> Self {
        Self { may_fail: self.may_fail || !is_met, ..self }
    }

    /// The same bounds, for a value that is computed from the `earlier` ones. It may fail if any of
    /// those may, and its `peak`, the largest intermediate magnitude, covers theirs.
    pub fn after(self, earlier: &[Self]) -> Self {
        let peak = self.peak.max(self.values.magnitude());
        Self {
            peak: earlier.iter().map(|extent| extent.peak).fold(peak, i128::max),
            may_fail: self.may_fail || earlier.iter().any(|extent| extent.may_fail),
            ..self
        }
    }

    /// Whether computing the value can neither fail nor come close to overflowing 128 bits.
    pub fn is_safe(self) -> bool {
        !self.may_fail && self.peak <= GREATEST_SAFE
    }
}

impl From<Interval> for Extent {
    fn from(values: Interval) -> Self {
        Self { values, lengths: [NO_ITEMS; 2], peak: values.magnitude(), may_fail: false }
    }
}

impl Term {
    /// Bounds on the term's value, given bounds on each of its inputs.
    pub fn extent(self, inputs: &[Extent]) -> Extent {
        Extents::new(inputs).of(self)
    }
}

impl Subroutine {
    /// Bounds on the subroutine's result, given bounds on each argument.
    pub fn extent(self, arguments: &[Extent]) -> Extent {
        let result = match (self.0.bound, self.body()) {
            (Some(bound), _) => Some(bound(arguments)),
            (None, Some(body)) => {
                let locals = self.parameters().iter().copied().zip(arguments.iter().copied());
                Extents { inputs: Vec::new(), locals: locals.collect() }.of_body(body)
            }
            (None, None) => None,
        };
        result.unwrap_or(Extent::UNKNOWN).after(arguments)
    }
}

/// Bounds on each variable that is in scope, from which those of a term are computed.
#[derive(Default)]
pub(crate) struct Extents {
    inputs: Vec<Extent>,
    pub(crate) locals: Vec<(Term, Extent)>,
}

impl Extents {
    pub(crate) fn new(inputs: &[Extent]) -> Self {
        Self { inputs: inputs.to_vec(), locals: Vec::new() }
    }

    pub(crate) fn of(&mut self, term: Term) -> Extent {
        let extent = self.of_any_sort(term);
        let is_truth = term.is_condition() && extent.values.magnitude() > 1;
        if is_truth { Extent { values: Extent::TRUTH.values, ..extent } } else { extent }
    }

    fn of_any_sort(&mut self, term: Term) -> Extent {
        match term.node() {
            Node::Variable(variable) => {
                let local = self.locals.iter().rfind(|local| local.0 == term).map(|local| local.1);
                let input = match variable.origin {
                    Origin::Input(place) => self.inputs.get(place).copied(),
                    Origin::Unknown(_) | Origin::Local => None,
                };
                local.or(input).unwrap_or(Extent::UNKNOWN)
            }
            Node::Apply(operator, operands) => operator.extent(&self.of_all(operands)),
            Node::Call(subroutine, arguments) => subroutine.extent(&self.of_all(arguments)),
            Node::Each(each) => {
                let (outer, items) = (self.locals.len(), self.enter(&each.variables, each.items));
                let (condition, body) = (self.of(each.condition), self.of(each.body));
                self.locals.truncate(outer);
                let shortest = if each.condition.is_true() { items.length().lo } else { 0 };
                body.sequence(shortest, items.length().hi).after(&[items, condition])
            }
            Node::Reduce(reduce) => self.of_reduce(reduce),
            node => {
                let mut below = Vec::new();
                let values = Interval::of(node, &mut |child| {
                    below.push(self.of(child));
                    below[below.len() - 1].values
                });
                // `Interval::of` does not visit the operands of a condition, but they may still
                // overflow or fail.
                if term.is_condition() {
                    below = self.of_all(&node.children());
                }
                Extent::from(values).after(&below)
            }
        }
    }

    fn of_all(&mut self, terms: &[Term]) -> Vec<Extent> {
        terms.iter().map(|&term| self.of(term)).collect()
    }

    /// Brings into scope the `variables` of a loop over `items`, and returns bounds on `items`.
    pub(crate) fn enter(&mut self, variables: &[Term], items: Term) -> Extent {
        let all = self.of(items);
        let width = variables.len() as i128;
        let columns = match (items.node(), width) {
            (_, 1) => vec![all.item()],
            (Node::Apply(Operator::Zip, lists), _) => {
                self.of_all(lists).into_iter().map(Extent::item).collect()
            }
            (Node::Apply(Operator::Enumerate, lists), _) => {
                vec![Extent::number(0, (all.length().hi - 1).max(0)), self.of(lists[0]).item()]
            }
            _ => vec![all.item().item(); variables.len()],
        };
        self.locals.extend(variables.iter().copied().zip(columns));
        all.requiring(width == 1 || all.lengths[1] == Interval::between(width, width))
    }

    fn of_reduce(&mut self, reduce: &Reduce) -> Extent {
        let (outer, start) = (self.locals.len(), self.of(reduce.start));
        let items = self.enter(&reduce.variables, reduce.items);
        let last = self.locals.len();
        self.locals.push((reduce.accumulator, Extent::UNKNOWN));
        let growth = self.growth(reduce.step, reduce.accumulator);
        let most =
            start.values.magnitude().saturating_add(growth.saturating_mul(items.length().hi));
        let mut result = match reduce.accumulator.sort().is_sequence() {
            true => Extent::UNKNOWN,
            false => Extent::number(-most, most),
        };
        // Apply the loop's step to the accumulator's bounds a few times. If they stop growing, as
        // they soon do for a xor or a gcd, they hold for any number of items.
        let mut reached = start;
        for _ in 0..4 {
            self.locals[last].1 = reached;
            let next = reached.hull(self.of(reduce.step));
            if next == reached {
                result = reached;
                break;
            }
            reached = next;
        }
        self.locals[last].1 = result;
        let result = start.hull(self.of(reduce.step));
        self.locals.truncate(outer);
        result.after(&[items])
    }

    /// Bounds how much one step can add to the accumulator: a number c for which
    /// `|step| <= |accumulator| + c`. It is `i128::MAX` if no bound is found.
    fn growth(&mut self, step: Term, accumulator: Term) -> i128 {
        use Operator::{Abs, Add, Choose, Max, Min, Negate, Subtract};
        let alone = self.of(step).values.magnitude();
        let (operator, operands) = match step.node() {
            _ if step == accumulator => return 0,
            Node::Apply(operator, operands) if step.sort() == Sort::INTEGER => (operator, operands),
            _ => return alone,
        };
        let mut grown = |x: Term| (self.growth(x, accumulator), self.of(x).values.magnitude());
        let through = match (operator, &operands[..]) {
            (Add | Subtract, &[a, b]) => {
                let (a, b) = (grown(a), grown(b));
                a.0.saturating_add(b.1).min(b.0.saturating_add(a.1))
            }
            (Min | Max, &[a, b]) | (Choose, &[_, a, b]) => grown(a).0.max(grown(b).0),
            (Abs | Negate, &[a]) => grown(a).0,
            _ => alone,
        };
        alone.min(through)
    }

    /// Bounds on what `body` returns. `None` if it has a loop or an assignment.
    fn of_body(&mut self, body: &Body) -> Option<Extent> {
        let (mut results, mut others) = (Vec::new(), Vec::new());
        let returns = self.collect(body, &mut results, &mut others)?;
        Some(results.into_iter().reduce(Extent::hull)?.after(&others).requiring(returns))
    }

    /// Adds bounds on each value that `body` returns to `results`, and on each other term that it
    /// computes to `others`. The result says whether every path through `body` reaches a `return`.
    fn collect(
        &mut self,
        body: &Body,
        results: &mut Vec<Extent>,
        others: &mut Vec<Extent>,
    ) -> Option<bool> {
        let (outer, mut returns) = (self.locals.len(), false);
        for instruction in &body.0 {
            match instruction {
                Instruction::Declare { variable, value } => {
                    let extent = self.of(*value);
                    others.push(extent);
                    self.locals.push((*variable, extent));
                }
                Instruction::Branch { condition, then, otherwise } => {
                    others.push(self.of(*condition));
                    let first_returns = self.collect(then, results, others)?;
                    returns |= self.collect(otherwise, results, others)? && first_returns;
                }
                Instruction::Give(value) => {
                    results.push(self.of(*value));
                    returns = true;
                }
                _ => return None,
            }
        }
        self.locals.truncate(outer);
        Some(returns)
    }
}
