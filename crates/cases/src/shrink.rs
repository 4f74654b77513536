//! Shrinking: turns an input on which a subject fails into a smaller one on which it fails too.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::{DefaultHashBuilder, HashSet};

use crate::edit::{self, Edit};
use crate::{Case, Format, Pack, Size};

/// Proposes ever smaller legal inputs, until no edit of the smallest failing input still fails.
///
/// ```
/// use boyi_cases::{Field, Format, Shrinker, Tests};
///
/// let format = Format::new(Tests::Eof { max: 9 }, vec![vec![Field::int("n", 0, 1000)]])?;
/// let mut shrinker = Shrinker::new(&format, format.parse("5\n977\n3\n").unwrap());
/// while let Some(input) = shrinker.propose() {
///     if input.iter().any(|case| case.int(0) > 41) {
///         shrinker.accept(input);
///     }
/// }
/// assert_eq!(format.print(shrinker.best()), "42\n");
/// # Ok::<(), boyi_cases::FormatError>(())
/// ```
pub struct Shrinker<'a> {
    format: &'a Format,
    best: Vec<Case>,
    phase: Phase,
    /// The changes to the input still to try in this phase, as a stack: the last is tried next.
    steps: Vec<ShrinkStep>,
    last_step: Option<ShrinkStep>,
    phase_gained: bool,
    round_gained: bool,
    tried: HashSet<u64>,
    hasher: DefaultHashBuilder,
}

/// The phases of shrinking: drop whole cases, and then, for the case at each index, remove items
/// (`Cut`) and simplify values (`Reduce`). A phase is repeated while it makes the input smaller.
#[derive(Clone, Copy)]
enum Phase {
    Start,
    DropCases,
    Cut(usize),
    Reduce(usize),
}

#[derive(Clone)]
enum ShrinkStep {
    Drop(Range<usize>),
    /// Replace each case in a range by the case whose values are all nearest to zero.
    Simplest(Range<usize>),
    Edit(usize, Edit),
}

impl<'a> Shrinker<'a> {
    /// Starts from an input that is known to fail.
    pub fn new(format: &'a Format, failing: Vec<Case>) -> Self {
        Self {
            format,
            best: failing,
            phase: Phase::Start,
            steps: Vec::new(),
            last_step: None,
            phase_gained: false,
            round_gained: false,
            tried: HashSet::new(),
            hasher: DefaultHashBuilder::default(),
        }
    }

    /// The smallest input accepted so far.
    pub fn best(&self) -> &[Case] {
        &self.best
    }

    /// The next input to try. It is legal, and smaller than the best.
    pub fn propose(&mut self) -> Option<Vec<Case>> {
        loop {
            let Some(step) = self.steps.pop() else {
                self.next_phase()?;
                continue;
            };
            let smaller = |input: &Vec<Case>| {
                (Size::of(input), &input[..]) < (Size::of(&self.best), &self.best)
            };
            if let Some(input) = self.apply(&step).filter(smaller)
                && self.tried.insert(self.hasher.hash_one(&input))
            {
                self.last_step = Some(step);
                return Some(input);
            }
        }
    }

    /// Records that the last proposal fails too.
    pub fn accept(&mut self, input: Vec<Case>) {
        let halved = 2 * Size::values_of(&input) <= Size::values_of(&self.best) + 2;
        self.best = input;
        (self.phase_gained, self.round_gained) = (true, true);
        if halved && !matches!(self.phase, Phase::Reduce(_)) {
            self.steps.clear();
        } else if let Some(step) = self.last_step.take() {
            let bolder = match &step {
                ShrinkStep::Edit(index, edit) => {
                    edit.doubled().map(|edit| ShrinkStep::Edit(*index, edit))
                }
                ShrinkStep::Drop(_) | ShrinkStep::Simplest(_) => None,
            };
            self.steps.extend([step].into_iter().chain(bolder));
        }
    }

    fn next_phase(&mut self) -> Option<()> {
        let cases = self.best.len();
        if !std::mem::take(&mut self.phase_gained) {
            self.phase = match self.phase {
                Phase::Start => Phase::DropCases,
                Phase::DropCases if cases > 0 => Phase::Cut(0),
                Phase::Cut(index) => Phase::Reduce(index),
                Phase::Reduce(index) if index + 1 < cases => Phase::Cut(index + 1),
                _ if std::mem::take(&mut self.round_gained) => Phase::DropCases,
                Phase::DropCases | Phase::Reduce(_) => return None,
            };
        }
        let edits = |index, edits: Vec<Edit>| {
            edits.into_iter().map(|e| ShrinkStep::Edit(index, e)).collect()
        };
        self.steps = match self.phase {
            Phase::Start | Phase::DropCases => {
                let ranges = edit::ranges(cases);
                let drops = ranges.iter().cloned().map(ShrinkStep::Drop);
                let resets = ranges.iter().cloned().map(ShrinkStep::Simplest);
                [ShrinkStep::Simplest(0..cases)].into_iter().chain(drops).chain(resets).collect()
            }
            Phase::Cut(index) => edits(index, edit::cuts(self.format, &self.best[index])),
            Phase::Reduce(index) => edits(index, edit::reductions(self.format, &self.best[index])),
        };
        self.steps.reverse();
        Some(())
    }

    fn apply(&self, step: &ShrinkStep) -> Option<Vec<Case>> {
        let (range, replacement) = match step {
            ShrinkStep::Drop(range) => (range.clone(), Vec::new()),
            ShrinkStep::Simplest(range) => {
                (range.clone(), vec![self.format.fit(&Case::new(Vec::new())).ok()?; range.len()])
            }
            ShrinkStep::Edit(index, edit) => {
                let draft = edit.apply(self.format, &self.best[*index])?;
                (*index..index + 1, vec![self.format.fit(&draft).ok()?])
            }
        };
        let (before, after) = (self.best.get(..range.start)?, self.best.get(range.end..)?);
        let mut pack = Pack::new(self.format);
        for case in before.iter().cloned().chain(replacement).chain(after.iter().cloned()) {
            pack.push(case).ok()?;
        }
        Some(pack.into_cases()).filter(|cases| !cases.is_empty())
    }
}
