//! The proof by search: where the legal inputs are few, every one of them is played out.

use std::fmt::Write;
use std::time::Instant;

use boyi_cases::{Bands, Case, Format};
use boyi_term::{Extent, Written};

use crate::proof::{Argument, Document, Method, Proof};
use crate::task::{Python, Task};
use crate::tuning;

/// A search of every legal input, smallest first, that can be paused.
pub(crate) struct Sweep<'a> {
    task: &'a Task<'a>,
    bands: Bands<'a>,
    /// The cases left in the current batch from `bands`, with the next case last.
    pending: Vec<Case>,
    is_last_band: bool,
    /// On how many legal cases the guess has agreed with search. `answers` has a line for each.
    agreed: usize,
    answers: String,
}

/// An upper bound on the number of cases of `format`.
fn most_cases(format: &Format) -> Option<f64> {
    let count = |lo: i128, hi: i128| (hi as f64 - lo as f64 + 1.0).max(1.0);
    let of_field = |(input, extent): (Written, Extent)| {
        let lengths = extent.lengths.iter().take(input.sort().depth.into());
        let elements: f64 = lengths.map(|length| length.hi as f64).product();
        count(extent.values.lo, extent.values.hi).powf(elements)
    };
    format.inputs().into_iter().map(|input| input.map(of_field)).product()
}

impl<'a> Sweep<'a> {
    /// `None` if the legal inputs are too many, or cannot all be listed.
    pub(crate) fn new(task: &'a Task<'a>) -> Option<Self> {
        let format = task.format;
        let are_few = most_cases(format).is_some_and(|most| most <= tuning::MAX_SWEPT_BOUND);
        (format.lists_every_case() && are_few).then(|| Self {
            task,
            bands: format.bands(),
            pending: Vec::new(),
            is_last_band: false,
            agreed: 0,
            answers: String::new(),
        })
    }

    /// Continues the search until `deadline`. `None` if time ran out, or search could not solve
    /// some case.
    pub(crate) fn run(&mut self, python: &mut dyn Python, deadline: Instant) -> Option<Proof> {
        while !self.pending.is_empty() || !self.is_last_band {
            if self.pending.is_empty() {
                let band = self.bands.next()?;
                self.is_last_band = band.is_last;
                self.pending = band.cases.into_iter().rev().map(|(_, case)| case).collect();
                continue;
            }
            let size = self.agreed.clamp(1, tuning::SWEPT_AT_ONCE).min(self.pending.len());
            let cases = Vec::from_iter(self.pending.iter().rev().take(size).cloned());
            let time = deadline.saturating_duration_since(Instant::now());
            let answers = python.search(&cases, time).filter(|_| !time.is_zero())?;
            self.pending.truncate(self.pending.len() - size);
            for answer in answers {
                if !(self.task.is_same_output)(&answer.expected, &answer.got) {
                    return Some(Proof::refuted(answer, Method::Search));
                }
                self.agreed += 1;
                let (case, output) = (self.task.format.inline(&answer.case), answer.expected);
                let _ = writeln!(self.answers, "{case}\t{}", output.replace('\n', " "));
            }
        }
        let text = std::mem::take(&mut self.answers);
        let document = Some(Document { topic: "answers by search", text });
        let proof =
            Proof::proved(Argument { method: Method::Search, document, ..Argument::default() });
        (self.agreed > 0).then_some(Proof { searched: Some(self.agreed), ..proof })
    }
}
