//! Tries the routes that work on terms: induction, automata, and the search of every part.
//!
//! An induction by an SMT solver gives the proof that reads best, and is most often quick. Automata
//! settle games that it cannot. So the induction gets a short turn, then the automata get theirs,
//! and then the induction gets the rest.

use std::time::Instant;

use boyi_syntax::facts::Facts;
use boyi_syntax::tree::Builtin;

use crate::lengths::ByLengths;
use crate::proof::{Argument, Method, Outcome, Reason, Refutation, Unknown};
use crate::setting::{Stepped, Stop};
use crate::solver::{Abort, Decider};
use crate::task::{Allowance, Play, Python, Task};
use crate::{digits, tuning};

/// What a route has settled.
pub(crate) enum Settlement {
    /// No input of these lengths is legal.
    NoInput,
    Proved(Argument),
    Refuted(Refutation),
}

/// What an attempt without a verdict has still shown: the list lengths for which the guess is
/// proved, in words, and the argument for those.
type PartialProof = (Option<String>, Argument);

pub(crate) struct Attempt<'a, 'b> {
    pub(crate) task: &'a Task<'a>,
    pub(crate) decider: &'a mut Decider<'b>,
    pub(crate) python: &'a mut dyn Python,
}

impl Attempt<'_, '_> {
    /// The verdict, and the argument as far as it got.
    pub(crate) fn run(mut self) -> (Outcome, Argument) {
        let mut part = (None, Argument::default());
        let reason = match self.by_each_route(&mut part) {
            Ok(Settlement::Proved(argument)) => return (Outcome::Proved, argument),
            Ok(Settlement::Refuted(refutation)) => return (Outcome::Refuted(refutation), part.1),
            Ok(Settlement::NoInput) => Reason::NoLegalInput,
            Err(Stop::Open(reason) | Stop::Halt(Abort::Broken(reason))) => reason,
            Err(Stop::Halt(Abort::Spent)) => self.out_of_time(),
        };
        (Outcome::Unknown(Unknown { reason, proved_for: part.0 }), part.1)
    }

    pub(crate) fn out_of_time(&self) -> Reason {
        Reason::OutOfTime(self.decider.topic.clone())
    }

    fn by_each_route(&mut self, part: &mut PartialProof) -> Stepped<Settlement> {
        if !self.decider.has_solver() {
            return self
                .without_induction(part)
                .unwrap_or_else(|reason| Err(Stop::Open(reason.unwrap_or(Reason::NoSolver))));
        }
        if !self.may_suit_digits() {
            return self.by_lengths(part);
        }
        let allowance = self.decider.left;
        let first_turn = if allowance.is_thorough {
            self.decider.yield_at =
                Instant::now().checked_add(allowance.time / tuning::FIRST_TURN_SHARE);
            let query_time = allowance.query_time.min(tuning::FIRST_TURN_QUERY);
            Allowance { query_time, unanswered: tuning::FIRST_TURN_UNANSWERED, ..allowance }
        } else {
            Allowance { queries: tuning::FIRST_TURN_QUERIES, unanswered: 0, ..allowance }
        };
        self.decider.left = first_turn;
        let first = match self.by_lengths(part) {
            // A query that was cut short may be answered in the second turn.
            Err(Stop::Open(_)) if self.decider.left.unanswered < first_turn.unanswered => {
                Err(Stop::Halt(Abort::Spent))
            }
            first => first,
        };
        self.decider.yield_at = None;
        self.decider.left = allowance;
        if let Ok(_) | Err(Stop::Halt(Abort::Broken(_))) = first {
            return first;
        }
        let uncompared = match self.without_induction(part) {
            Ok(settled) => return settled,
            Err(uncompared) => uncompared,
        };
        let last = match first {
            Err(Stop::Halt(Abort::Spent)) => {
                self.decider.settled.clear();
                self.by_lengths(part)
            }
            first => first,
        };
        match (last, uncompared) {
            (Err(Stop::Open(_) | Stop::Halt(Abort::Spent)), Some(reason)) => {
                Err(Stop::Open(reason))
            }
            (last, _) => last,
        }
    }

    /// Whether automata are worth trying. They cannot read a position that holds a list. So a list
    /// in the input must become the parts of a `Sum`, and that needs normal play.
    fn may_suit_digits(&self) -> bool {
        let (program, format) = (self.task.program, self.task.format);
        let makes_a_sum = |&start| Facts::of(program, start).uses(Builtin::SumOfParts);
        let has_lengths = format.fields().iter().any(|field| field.is_length());
        let has_parts = program.entries.get("start").is_some_and(makes_a_sum);
        !has_lengths || has_parts && self.task.play == Play::Normal
    }

    fn by_lengths(&mut self, part: &mut PartialProof) -> Stepped<Settlement> {
        let mut induction = ByLengths::new(self);
        let finding = induction.settle();
        *part = if finding.is_err() { induction.into_part() } else { PartialProof::default() };
        finding
    }

    /// By automata, or by a search of every part. If neither settles anything, the error is the
    /// reason of the automata, where that is worth telling.
    fn without_induction(
        &mut self,
        part: &mut PartialProof,
    ) -> Result<Stepped<Settlement>, Option<Reason>> {
        let earlier = std::mem::take(&mut self.decider.settled);
        let (method, settled) = match digits::settle(self) {
            Err(Stop::Open(reason)) => match self.by_searching_parts() {
                Ok(Some(settlement)) => (Method::Search, Ok(settlement)),
                Ok(None) | Err(Stop::Open(_)) => (Method::Automaton, Err(Stop::Open(reason))),
                Err(halt) => (Method::Search, Err(halt)),
            },
            settled => (Method::Automaton, settled),
        };
        match settled {
            Ok(_) => *part = (None, Argument { method, ..Argument::default() }),
            Err(_) => self.decider.settled = earlier,
        }
        match settled {
            Err(Stop::Open(reason)) => Err(Some(reason).filter(|reason| {
                matches!(reason, Reason::Uncompared { .. } | Reason::MayRaise { .. })
            })),
            settled => Ok(settled),
        }
    }
}
