//! The whole proof: for lists of any length at once, or length by length.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use boyi_programs::Cancel;

use crate::attempt::{Attempt, Finding};
use crate::input::{Input, Lengths};
use crate::proof::{Argument, Outcome, Proof, Reason, Unknown};
use crate::setting::{Stepped, Stop};
use crate::solver::{Decider, Halt, Solver};
use crate::task::{Allowance, Python, Task};
use crate::tuning;
use boyi_term::Ranges;

/// Terms are walked by recursion, and a loop that is written out nests them deeply.
const STACK_BYTES: usize = 256 << 20;

/// Runs `work` on a thread whose stack holds the deepest term, and whose terms end with it.
pub(crate) fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Reason> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread.map_err(|_| Reason::OutOfMemory(STACK_BYTES >> 20))?;
        thread.join().map_err(|_| Reason::Panicked)
    })
}

/// Tries to prove the guess of `task`. When this returns, no process of the solver is left.
pub fn prove(task: &Task, python: &mut dyn Python, solver: &Solver, allowance: Allowance) -> Proof {
    let (cancel, (running, finished)) = (Cancel::new(), mpsc::channel::<()>());
    let signal = cancel.clone();
    let work = move || {
        let _running = running;
        let mut decider = Decider::new(solver, allowance, signal);
        let mut plan = Plan {
            attempt: Attempt { task, decider: &mut decider, python },
            proved: Vec::new(),
            argument: Argument::default(),
        };
        let outcome = plan.run();
        Proof { outcome, argument: plan.argument, queries: decider.settled }
    };
    thread::scope(|scope| {
        let timer = thread::Builder::new().spawn_scoped(scope, move || {
            if finished.recv_timeout(allowance.time) == Err(RecvTimeoutError::Timeout) {
                cancel.cancel();
            }
        });
        match timer {
            Ok(_) => on_large_stack(work).unwrap_or_else(Proof::from),
            Err(_) => Reason::OutOfMemory(STACK_BYTES >> 20).into(),
        }
    })
}

struct Plan<'a, 'b> {
    attempt: Attempt<'a, 'b>,
    /// The lengths that are proved, with none missing before them.
    proved: Vec<Lengths>,
    argument: Argument,
}

impl Plan<'_, '_> {
    fn run(&mut self) -> Outcome {
        let reason = match self.settle() {
            Ok(outcome) => return outcome,
            Err(Stop::Open(reason) | Stop::Halt(Halt::Broken(reason))) => reason,
            Err(Stop::Halt(Halt::Spent)) => self.out_of_time(),
        };
        Outcome::Unknown(Unknown { reason, proved_for: describe(&self.proved) })
    }

    fn out_of_time(&self) -> Reason {
        Reason::OutOfTime(self.attempt.decider.topic.clone())
    }

    fn settle(&mut self) -> Stepped<Outcome> {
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
                // What stood in the way of all lengths says more than that time ran out on one.
                Err(Stop::Halt(Halt::Spent)) if !is_complete && first.is_some() => {}
                settled => return settled,
            }
        }
        Err(first.map_or(Stop::Halt(Halt::Spent), Stop::Open))
    }

    /// Tries `lengths`, keeping only the queries of an attempt that settles something.
    fn attempt(&mut self, lengths: Option<&Lengths>) -> Stepped<Finding> {
        let mark = self.attempt.decider.settled.len();
        let finding = self.attempt.run(Input::read(self.attempt.task.format, lengths)?);
        finding.inspect_err(|_| self.attempt.decider.settled.truncate(mark))
    }

    fn at_once(&mut self) -> Stepped<Outcome> {
        // Half the time is kept for short lists, which is where counterexamples come from.
        let decider = &mut self.attempt.decider;
        decider.yield_at =
            Instant::now().checked_add(decider.left.time / 2).filter(|_| decider.left.wants_part);
        let finding = self.attempt(None);
        self.attempt.decider.yield_at = None;
        if let Err(Stop::Halt(Halt::Spent)) = finding {
            return Err(Stop::Open(self.out_of_time()));
        }
        match finding? {
            Finding::NoInput => Err(Stop::Open(Reason::NoLegalInput)),
            Finding::Refuted(refutation) => Ok(Outcome::Refuted(refutation)),
            Finding::Proved(argument) => {
                self.argument = argument;
                Ok(Outcome::Proved)
            }
        }
    }

    fn one_by_one(&mut self, all: &[Lengths], is_complete: bool) -> Stepped<Outcome> {
        let mut open = None;
        for (nth, lengths) in all.iter().enumerate() {
            let is_futile = open.is_some() || !is_complete && !self.attempt.decider.left.wants_part;
            if is_futile && nth >= tuning::REFUTING_LENGTHS {
                break;
            }
            match self.attempt(Some(lengths)) {
                Ok(Finding::Refuted(refutation)) => {
                    self.argument = Argument::default();
                    return Ok(Outcome::Refuted(refutation));
                }
                Ok(Finding::Proved(argument)) if open.is_none() => {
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
            None if self.proved.is_empty() => Err(Stop::Open(Reason::NoLegalInput)),
            None => Ok(Outcome::Proved),
        }
    }
}

/// The first values of the fields that give lengths, shortest first, and whether that is all of them.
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
