//! Passing over many rounds of a loop at once, where its moves are linear in the loop's item.
//!
//! In `for d in range(1, a + 1): yield (a - d, b)`, nearly every move leads to a position that is
//! solved already. So one round is traced, with each integer held as a polynomial in `t`, the
//! distance of the item from its present value. The trace gives the keys of the moves for every `t`
//! at which the round takes the same branches, and the solver scans its table along them. The
//! machine then goes on from the first round that the solver wants to see.
//!
//! A round is traced only if it does nothing but integer arithmetic, indexing, work on short tuples
//! of integers and moves, and carries nothing over to the next round. So a round that is passed
//! over could not have failed, and only its assignments to variables are lost. At least one later
//! round that takes the same branches is run, and sets those variables.

mod call;
mod polynomial;
mod region;
mod sequences;
mod stencil;
mod trace;

use boyi_search::{Key, Ray, Sink};

use self::polynomial::{MoveKey, Polynomial, Round};
pub(crate) use self::stencil::StencilId;
pub(in crate::machine) use self::stencil::Stencils;
pub(in crate::machine) use self::trace::Tracer;
use crate::code::Op;
use crate::machine::{Machine, OpProfile};
use crate::runtime::value::PyValue;

/// Tracing a loop, to find rounds that can be skipped, costs about as much as running this many.
const WORTHWHILE: i32 = 6;
/// Once tracing a loop has cost this many rounds more than it has skipped, the loop *rests*: it is
/// not traced for a while.
const PATIENCE: i32 = 200;
/// The work after which resting loops are tried again. While a search is still going down, no move
/// leads to a solved position, so a loop that gains nothing now may gain later.
const REST: u64 = 500_000;
/// The work of one trace.
const TRACE_WORK: u64 = 25;

/// Shows the solver (`sink`) the moves of one `yield`, by evaluating the polynomials of their keys
/// at each `t` in `ts`. Returns how many of the first moves the solver does not need.
#[inline(always)]
fn skim(sink: &mut impl Sink<()>, key: &MoveKey, ts: impl Iterator<Item = i64>) -> usize {
    let on_curve = |key: Polynomial, t| key.at(t) as Key;
    let on_line = |key: Polynomial, t| Polynomial { square: 0, ..key }.at(t) as Key;
    match *key {
        MoveKey::To(next) if next.square == 0 => sink.skim(ts.map(move |t| [on_line(next, t)])),
        MoveKey::To(next) => sink.skim(ts.map(move |t| [on_curve(next, t)])),
        MoveKey::Pair(a, b) if a.square | b.square == 0 => {
            sink.skim(ts.map(move |t| [on_line(a, t), on_line(b, t)]))
        }
        MoveKey::Pair(a, b) => sink.skim(ts.map(move |t| [on_curve(a, t), on_curve(b, t)])),
    }
}

/// `distance / step`, without a slow division if `step` is 1 or -1.
#[inline(always)]
fn divided(distance: i64, step: i64) -> i64 {
    if step.abs() == 1 { distance * step } else { distance / step }
}

/// How many rounds of a `range` loop can be skipped, because the solver needs none of their moves.
/// The loop has `left` rounds to go, counting the present one.
fn skim_count(sink: &mut impl Sink<()>, round: &Round, step: i64, left: i64) -> usize {
    let reach = divided(if step > 0 { round.most } else { round.least }, step);
    let mut count = reach.min(left - 1) as usize + 1;
    // Never skip the last round that takes these branches: it sets the loop's variables.
    let last = count - 1;
    for key in &round.keys {
        let ray = |key: &Polynomial| Ray {
            first: key.constant as Key,
            step: key.slope.wrapping_mul(step),
            len: count,
        };
        count = match key {
            MoveKey::To(next) if next.square == 0 => sink.skim_rays([ray(next)]),
            MoveKey::Pair(a, b) if a.square | b.square == 0 => sink.skim_rays([ray(a), ray(b)]),
            _ => skim(sink, key, (0..count as i64).map(move |index| index * step)),
        };
    }
    count.min(last)
}

/// Like `skim_count`, for a loop over `items`, of which the first is the present one.
fn skim_items(sink: &mut impl Sink<()>, round: &Round, items: &[PyValue]) -> usize {
    let first = items[0].as_int();
    let (least, span) = (PyValue::int(first + round.least), (round.most - round.least) as u64);
    let distance = move |item: &PyValue| {
        // For an object the difference is odd. Rotating moves that bit to the top, so one
        // comparison checks both the type and the range.
        let is_in_reach = (item.0.wrapping_sub(least.0) as u64).rotate_right(1) <= span;
        is_in_reach.then(|| item.as_int() - first)
    };
    let mut count = items.len();
    if round.keys.is_empty() {
        count = items.iter().map_while(distance).count();
    }
    for key in &round.keys {
        count = skim(sink, key, items[..count].iter().map_while(distance));
    }
    count - usize::from(items.get(count).and_then(distance).is_none())
}

impl Machine {
    /// Runs a `Skim` instruction: skips the rounds of its loop that the solver does not need. If
    /// that keeps costing more than it saves, the instruction is switched off for a while.
    pub(in crate::machine) fn skim(&mut self, sink: &mut impl Sink<()>) {
        let Op::Skim(step) = self.code.ops[self.pc - 1] else { return };
        let passed = self.pass_rounds(step.into(), sink);
        self.executed += TRACE_WORK + passed.unwrap_or(0) as u64;
        let OpProfile { profit, is_resting, .. } = &mut self.profiles[self.pc - 1];
        let gain = passed.map_or(-PATIENCE / 4, |passed| passed.min(1000) as i32 - WORTHWHILE);
        *profit = (*profit + gain).min(50 * PATIENCE);
        if *profit < -PATIENCE {
            (*profit, *is_resting) = (0, true);
            self.resting.push(self.pc - 1);
        }
    }

    /// Switches back on every `Skim` that `skim` has switched off.
    pub(crate) fn wake_skims(&mut self) {
        self.end_of_rest = self.work_done + REST;
        while let Some(skim) = self.resting.pop() {
            self.profiles[skim].is_resting = false;
        }
    }

    /// Skips the rounds that `sink` does not need, and returns their count. `None` if the round
    /// cannot be traced.
    #[inline(always)]
    fn pass_rounds(&mut self, step: usize, sink: &mut impl Sink<()>) -> Option<usize> {
        let (Op::CountUp(item, cursor, _)
        | Op::CountBy(item, cursor, _)
        | Op::Next(item, cursor, _)) = self.code.ops[step]
        else {
            return None;
        };
        let registers = &mut self.registers[self.base..];
        let (cursor, present) = (usize::from(cursor), registers[usize::from(item)]);
        let is_range = !matches!(self.code.ops[step], Op::Next(..));
        let (stop, by) = (registers[cursor + 1].as_int(), registers[cursor + 2].as_int());
        let farthest = if is_range { (stop - present.as_int() - 1).max(0) } else { i64::MAX };
        self.tracer.trace(&self.code, self.pc..step, item, registers, &self.heap, farthest)?;
        let (passed, new_item);
        if !is_range {
            let (source, taken) = (registers[cursor], registers[cursor + 1].as_index());
            self.heap.kind(source).is_collection().then_some(())?;
            let items = &self.heap.items(source)[taken - 1..];
            passed = skim_items(sink, &self.tracer.round, items);
            new_item = items[passed];
            registers[cursor + 1] = PyValue::count(taken + passed);
        } else {
            let left = divided(stop - present.as_int() - by.signum(), by) + 1;
            passed = skim_count(sink, &self.tracer.round, by, left);
            new_item = PyValue::int(present.as_int() + passed as i64 * by);
            registers[cursor] = new_item.0.checked_add(2 * by).map_or(PyValue::int(stop), PyValue);
        }
        registers[usize::from(item)] = new_item;
        sink.passed(passed);
        Some(passed)
    }
}
