//! Runs the induction for lists of all lengths at once, or separately for each length.

use std::time::Instant;

use boyi_term::Ranges;

use crate::attempt::Attempt;
use crate::input::{Input, Lengths};
use crate::proof::{Argument, Outcome, Proof, Reason};
use crate::stop::{Stepped, Stop};
use crate::tuning;

impl Attempt<'_> {
    /// Tries the induction for all list lengths at once, and for each length by itself. If there
    /// are few lengths, the second way goes first.
    pub(crate) fn by_lengths(&mut self) -> Stepped<Proof> {
        self.decider.settled.clear();
        self.partial = Argument::default();
        let (lengths, is_complete) = all_lengths(&Input::read(self.task.format, None)?);
        let has_few = is_complete && lengths.len() <= tuning::FEW_LENGTHS;
        let mut first = None;
        for at_once in [!has_few, has_few] {
            let result = match at_once {
                true if self.task.format.has_sequences() => self.at_once(),
                true => continue,
                false => self.one_by_one(&lengths, is_complete),
            };
            match result {
                Err(Stop::Open(unknown)) => first = first.or(Some(unknown)),
                // Keep the earlier reason, which says why no proof covers all lengths. It tells
                // more than "out of time".
                Err(Stop::Spent) if !is_complete && first.is_some() => {}
                settled => return settled,
            }
        }
        Err(first.map_or(Stop::Spent, Stop::Open))
    }

    /// Runs the induction for lists of these `lengths`, or of any length if `None`. If it gives no
    /// verdict, its queries are dropped from the proof.
    fn with_lengths(&mut self, lengths: Option<&Lengths>) -> Stepped<Proof> {
        let mark = self.decider.settled.len();
        let result = self.by_induction(Input::read(self.task.format, lengths)?);
        result.inspect_err(|_| self.decider.settled.truncate(mark))
    }

    fn at_once(&mut self) -> Stepped<Proof> {
        // Leave a quarter of the time for the proofs at fixed, short lengths, in which a wrong
        // claim can be corrected.
        let outer = self.decider.yield_at;
        let share = Instant::now().checked_add(self.decider.left.time / 4 * 3);
        self.decider.yield_at = outer.or(share.filter(|_| self.decider.left.is_thorough));
        let result = self.with_lengths(None);
        self.decider.yield_at = outer;
        match (result, outer) {
            (Err(Stop::Spent), None) => Err(Stop::Open(self.out_of_time())),
            (result, _) => result,
        }
    }

    fn one_by_one(&mut self, all: &[Lengths], is_complete: bool) -> Stepped<Proof> {
        let (mut open, mut proved) = (None, Vec::new());
        for (nth, lengths) in all.iter().enumerate() {
            let is_futile = open.is_some() || !is_complete && !self.decider.left.is_thorough;
            if is_futile && nth >= tuning::REFUTING_LENGTHS {
                break;
            }
            match self.with_lengths(Some(lengths)) {
                Ok(Proof { outcome: Outcome::Proved, .. }) if open.is_some() => {}
                Ok(Proof { outcome: Outcome::Proved, mut argument, .. }) => {
                    proved.push(lengths);
                    argument.proved_for = describe(&proved);
                    if let (Some(range), Some(last)) = (&argument.proved_for, describe(&[lengths]))
                    {
                        let line = format!("{range}, each by itself; what follows is for {last}");
                        argument.steps.insert(0, ("lengths", vec![line]));
                    }
                    self.partial = argument;
                }
                Err(Stop::Open(Reason::NoLegalInput)) => {}
                Err(stop @ Stop::Open(_)) => open = open.or(Some(stop)),
                refuted_or_stopped => return refuted_or_stopped,
            }
        }
        match open {
            Some(stop) => Err(stop),
            None if !is_complete => Err(Stop::open(
                format!("there are more than {} lengths to prove one by one", tuning::MAX_LENGTHS),
                "Write the guess with sums, xors, counts, maxima and minima of the list.",
            )),
            None if proved.is_empty() => Err(Stop::Open(Reason::NoLegalInput)),
            None => Ok(Proof::proved(Argument { proved_for: None, ..self.partial.clone() })),
        }
    }
}

/// The first `MAX_LENGTHS` ways to fix every length in the input, shortest first, and whether those
/// are all the ways.
fn all_lengths(input: &Input) -> (Vec<Lengths>, bool) {
    let mut ranges = Ranges::implied_by(input.legal);
    let (mut all, mut is_complete): (Vec<Lengths>, _) = (vec![Vec::new()], true);
    for (name, length) in input.lengths() {
        let range = ranges.of(length);
        let values = (range.least().unwrap_or(0)..=range.hi).take(tuning::MAX_LENGTHS + 1);
        let extended = |chosen: Lengths| {
            values.clone().map(move |value| [&chosen[..], &[(name.to_owned(), value)]].concat())
        };
        all = all.into_iter().flat_map(extended).collect();
        all.sort_by_key(|lengths| lengths.iter().map(|own| own.1).fold(0, i128::saturating_add));
        is_complete &= range.least().is_some() && all.len() <= tuning::MAX_LENGTHS;
        all.truncate(tuning::MAX_LENGTHS);
    }
    (all, is_complete)
}

/// The lengths in `proved` as text, such as `n from 1 to 5`. `None` if the format has no lengths.
fn describe(proved: &[&Lengths]) -> Option<String> {
    let each = |lengths: &&Lengths| {
        Vec::from_iter(lengths.iter().map(|(name, value)| format!("{name} = {value}"))).join(", ")
    };
    match (&proved.first()?[..], &proved.last()?[..]) {
        ([], _) => None,
        ([(name, first)], [(_, last)]) if first != last => {
            Some(format!("{name} from {first} to {last}"))
        }
        _ => Some(Vec::from_iter(proved.iter().map(each)).join("; ")),
    }
}
