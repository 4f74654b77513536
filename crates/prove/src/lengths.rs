//! A proof for lists of any length at once, or else length by length.

use std::time::Instant;

use boyi_term::Ranges;

use crate::attempt::{Attempt, Settlement};
use crate::input::{Input, Lengths};
use crate::proof::Argument;
use crate::setting::{Stepped, Stop};
use crate::solver::Abort;
use crate::tuning;

/// An induction by an SMT solver, and how far it has got.
pub(crate) struct ByLengths<'a, 'b, 'c> {
    attempt: &'c mut Attempt<'a, 'b>,
    /// The lengths that are proved, with none missing before them.
    proved: Vec<Lengths>,
    /// The argument for the last of them.
    argument: Argument,
}

impl<'a, 'b, 'c> ByLengths<'a, 'b, 'c> {
    pub(crate) fn new(attempt: &'c mut Attempt<'a, 'b>) -> Self {
        Self { attempt, proved: Vec::new(), argument: Argument::default() }
    }

    /// What is shown without a verdict: the lengths for which the guess is proved, in words, and
    /// the argument.
    pub(crate) fn into_part(self) -> (Option<String>, Argument) {
        (describe(&self.proved), self.argument)
    }

    pub(crate) fn settle(&mut self) -> Stepped<Settlement> {
        let format = self.attempt.task.format;
        let (lengths, is_complete) = all_lengths(&Input::read(format, None)?);
        let has_few = is_complete && lengths.len() <= tuning::FEW_LENGTHS;
        let mut first = None;
        for at_once in [!has_few, has_few] {
            let result = match at_once {
                true if format.has_sequences() => self.at_once(),
                true => continue,
                false => self.one_by_one(&lengths, is_complete),
            };
            match result {
                Err(Stop::Open(unknown)) => first = first.or(Some(unknown)),
                // Keep the earlier reason, which says why no proof covers all lengths. It tells
                // more than "out of time".
                Err(Stop::Halt(Abort::Spent)) if !is_complete && first.is_some() => {}
                settled => return settled,
            }
        }
        Err(first.map_or(Stop::Halt(Abort::Spent), Stop::Open))
    }

    /// Tries `lengths`, keeping only the queries of an attempt that settles something.
    fn attempt(&mut self, lengths: Option<&Lengths>) -> Stepped<Settlement> {
        let mark = self.attempt.decider.settled.len();
        let finding = self.attempt.by_induction(Input::read(self.attempt.task.format, lengths)?);
        finding.inspect_err(|_| self.attempt.decider.settled.truncate(mark))
    }

    fn at_once(&mut self) -> Stepped<Settlement> {
        // Some time is kept for short lists, on which a wrong claim can be corrected.
        let decider = &mut self.attempt.decider;
        let outer = decider.yield_at;
        let share = Instant::now().checked_add(decider.left.time / 4 * 3);
        decider.yield_at = outer.or(share.filter(|_| decider.left.is_thorough));
        let finding = self.attempt(None);
        self.attempt.decider.yield_at = outer;
        if let (Err(Stop::Halt(Abort::Spent)), None) = (&finding, outer) {
            return Err(Stop::Open(self.attempt.out_of_time()));
        }
        finding
    }

    fn one_by_one(&mut self, all: &[Lengths], is_complete: bool) -> Stepped<Settlement> {
        let mut open = None;
        for (nth, lengths) in all.iter().enumerate() {
            let is_futile =
                open.is_some() || !is_complete && !self.attempt.decider.left.is_thorough;
            if is_futile && nth >= tuning::REFUTING_LENGTHS {
                break;
            }
            match self.attempt(Some(lengths)) {
                refuted @ Ok(Settlement::Refuted(_)) => return refuted,
                Ok(Settlement::Proved(argument)) if open.is_none() => {
                    self.proved.push(lengths.clone());
                    self.argument = argument;
                    if let (Some(range), Some(last)) =
                        (describe(&self.proved), describe(std::slice::from_ref(lengths)))
                    {
                        self.argument.steps.insert(
                            0,
                            (
                                "lengths",
                                vec![format!(
                                    "{range}, each by itself; what follows is for {last}"
                                )],
                            ),
                        );
                    }
                }
                Ok(_) => {}
                Err(stop @ Stop::Open(_)) => open = open.or(Some(stop)),
                Err(halt) => return Err(halt),
            }
        }
        match open {
            Some(stop) => Err(stop),
            None if !is_complete => Err(Stop::open(
                format!("there are more than {} lengths to prove one by one", tuning::MAX_LENGTHS),
                "Write the guess with sums, xors, counts, maxima and minima of the list.",
            )),
            None if self.proved.is_empty() => Ok(Settlement::NoInput),
            None => Ok(Settlement::Proved(std::mem::take(&mut self.argument))),
        }
    }
}

/// The smallest combinations of lengths, shortest first, and whether there are no others.
fn all_lengths(input: &Input) -> (Vec<Lengths>, bool) {
    let mut ranges = Ranges::implied_by(input.legal);
    let (mut all, mut is_complete): (Vec<Lengths>, _) = (vec![Vec::new()], true);
    for (name, length) in input.lengths() {
        let range = ranges.of(length);
        let values = (range.least().unwrap_or(0)..=range.hi).take(tuning::MAX_LENGTHS + 1);
        all = all
            .iter()
            .flat_map(|chosen| {
                values.clone().map(move |value| [&chosen[..], &[(name.to_owned(), value)]].concat())
            })
            .collect();
        all.sort_by_key(|lengths| {
            lengths.iter().map(|length| length.1).fold(0, i128::saturating_add)
        });
        is_complete &= range.least().is_some() && all.len() <= tuning::MAX_LENGTHS;
        all.truncate(tuning::MAX_LENGTHS);
    }
    (all, is_complete)
}

/// `proved` in words, if the format has lengths.
fn describe(proved: &[Lengths]) -> Option<String> {
    let each = |lengths: &Lengths| {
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
