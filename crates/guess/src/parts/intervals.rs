//! Grundy values that are constant on a few intervals of sizes. The intervals grow so fast that
//! search sees only the first few.
//!
//! Beyond search, the value of a part is the mex of the values one move on, which are read from the
//! intervals found so far. So the table is extended in ever longer strides, up to the greatest
//! legal size. Each change of value is located by bisection, and random sizes are checked at the
//! end.

use boyi_cases::Int;
use boyi_engine::Failure;
use boyi_term::Written;

use super::one_part::OnePart;
use crate::formula::{Formula, Rule};
use crate::inputs::FormulaInput;
use crate::study::Study;

const MAX_INTERVALS: usize = 12;
const INTERVAL_COST: u32 = 8;
/// Search must have solved this many of the smallest sizes, to show that the Grundy value seldom
/// changes.
const LEAST_CENSUS: usize = 256;
const STRIDE: Int = 4;
const CHECKS: usize = 12;

/// The last size of each interval and its value, in ascending order.
struct Intervals {
    least: Int,
    ends: Vec<(Int, Int)>,
}

impl Intervals {
    /// The runs of equal Grundy values among the smallest solved sizes; `None` unless there are few
    /// runs.
    fn of_census(study: &Study) -> Option<Self> {
        let counted = study.survey.solved().iter().filter(|solved| solved.rank.is_some());
        let pairs =
            counted.map(|solved| Some((solved.case.int(0), solved.answer.text.parse().ok()?)));
        let mut pairs: Vec<(Int, Int)> = pairs.collect::<Option<_>>()?;
        pairs.sort_unstable();
        let ends = Vec::from_iter(pairs.chunk_by(|a, b| a.1 == b.1).map(|run| run[run.len() - 1]));
        let are_few = pairs.len() >= LEAST_CENSUS
            && (3..=pairs.len().ilog2() as usize / 2 + 1).contains(&ends.len());
        are_few.then(|| Self { least: pairs[0].0, ends })
    }

    fn last(&self) -> (Int, Int) {
        self.ends[self.ends.len() - 1]
    }

    fn value(&self, size: Int) -> Option<Int> {
        self.ends.iter().find(|end| self.least <= size && size <= end.0).map(|end| end.1)
    }

    fn extend(&mut self, size: Int, value: Int) {
        if self.last().1 == value {
            self.ends.pop();
        }
        self.ends.push((size, value));
    }

    /// The Grundy value of `size`, as the mex of the table's values one move later. `None` if a
    /// move leads outside the table.
    fn one_move_on(
        &self,
        size: Int,
        part: &OnePart,
        whole: &mut Study,
    ) -> Result<Option<Int>, Failure> {
        let Some(moves) = part.moves(size, whole)? else { return Ok(None) };
        let mut reached = 0u128;
        for parts in moves {
            let mut sum = 0;
            for size in parts {
                // A part below the least legal one is not in the table, but search is quick there.
                let value =
                    if size < self.least { part.value(size, whole)? } else { self.value(size) };
                let Some(value) = value else { return Ok(None) };
                sum ^= value;
            }
            reached |= 1u128.checked_shl(sum as u32).unwrap_or(0);
        }
        Ok(Some(reached.trailing_ones().into()))
    }
}

/// The formula for a `part` that is described by the one number `size`. `census` holds the solved
/// single parts, and `whole` is the study of the whole game.
pub(super) fn fit(
    part: &OnePart,
    size: &FormulaInput,
    census: &Study,
    whole: &mut Study,
) -> Result<Option<Formula>, Failure> {
    let Some(mut table) = Intervals::of_census(census) else { return Ok(None) };
    whole.effort.tell("looking for intervals");
    let greatest = size.extent.values.hi;
    let mut stride_end = table.last().0;
    while table.last().0 < greatest {
        let (known, current) = table.last();
        // While the value is known to change between `known` and `stride_end`, bisect. Otherwise
        // jump ahead by a factor of `STRIDE`.
        let next = if stride_end > known {
            (known + stride_end + 1) / 2
        } else {
            known.saturating_mul(STRIDE).min(greatest)
        };
        let Some(value) = table.one_move_on(next, part, whole)? else { return Ok(None) };
        if value == current || next == known + 1 {
            table.extend(next, value);
        } else {
            stride_end = if next == stride_end { known + 1 } else { next };
        }
        if table.ends.len() > MAX_INTERVALS || whole.effort.is_over() {
            return Ok(None);
        }
    }
    for _ in 0..CHECKS {
        let probe = whole.dice.any_magnitude(table.least, greatest);
        if table.one_move_on(probe, part, whole)? != table.value(probe) {
            return Ok(None);
        }
    }
    let rule = |&(end, value): &(Int, Int)| {
        Rule::new(
            (end < greatest).then(|| size.term.at_most(end)),
            Written::int(value),
            INTERVAL_COST,
        )
    };
    Ok(Some(Formula { rules: table.ends.iter().map(rule).collect() }))
}
