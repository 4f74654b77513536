//! Tries the routes that work on terms: induction, automata, and the search of every part.
//!
//! An induction by an SMT solver gives the proof that reads best, and is most often quick. Automata
//! settle games that it cannot. So the induction gets a short turn, then the automata get theirs,
//! and then the induction gets the rest.

use std::time::Instant;

use boyi_syntax::facts::Facts;
use boyi_syntax::tree::Builtin;

use crate::proof::{Argument, Outcome, Proof, Reason};
use crate::solver::Decider;
use crate::stop::{Stepped, Stop};
use crate::task::{Allowance, Play, Python, Task};
use crate::tuning;

pub(crate) struct Attempt<'a> {
    pub(crate) task: &'a Task<'a>,
    pub(crate) decider: Decider<'a>,
    pub(crate) python: &'a mut dyn Python,
    /// The partial result to report if there is no verdict: the proof for the list lengths done so
    /// far.
    pub(crate) partial: Argument,
}

impl Attempt<'_> {
    pub(crate) fn run(mut self) -> Proof {
        let proof = self.by_each_route().unwrap_or_else(|stop| {
            let reason = match stop {
                Stop::Open(reason) | Stop::Broken(reason) => reason,
                Stop::Spent => self.out_of_time(),
            };
            Proof::of(Outcome::Unknown(reason), self.partial.clone())
        });
        Proof { queries: self.decider.settled, ..proof }
    }

    pub(crate) fn out_of_time(&self) -> Reason {
        Reason::OutOfTime(self.decider.topic.clone())
    }

    /// Tries `first`, and then `second` if `first` fails with [`Stop::Open`]. If both fail that
    /// way, the reason from `first` is reported.
    pub(crate) fn either(
        &mut self,
        first: impl FnOnce(&mut Self) -> Stepped<Proof>,
        second: impl FnOnce(&mut Self) -> Stepped<Proof>,
    ) -> Stepped<Proof> {
        let mark = self.decider.settled.len();
        let reason = match first(self) {
            Err(Stop::Open(reason)) => reason,
            settled => return settled,
        };
        self.decider.settled.truncate(mark);
        second(self)
            .map_err(|stop| if let Stop::Open(_) = stop { Stop::Open(reason) } else { stop })
    }

    fn by_each_route(&mut self) -> Stepped<Proof> {
        if !self.decider.has_solver() {
            return self.without_induction(|_| Err(Stop::Open(Reason::NoSolver)));
        }
        if !self.may_suit_digits() {
            return self.by_lengths();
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
        let first = match self.by_lengths() {
            // A query timed out under the first turn's short limit, so treat the failure as lack of
            // time. The induction is then run again after the automata.
            Err(Stop::Open(_)) if self.decider.left.unanswered < first_turn.unanswered => {
                Err(Stop::Spent)
            }
            first => first,
        };
        self.decider.yield_at = None;
        self.decider.left = allowance;
        match first {
            Ok(_) | Err(Stop::Broken(_)) => first,
            Err(Stop::Open(_)) => self.without_induction(|_| first),
            Err(Stop::Spent) => self.without_induction(Self::by_lengths),
        }
    }

    /// Whether automata are worth trying. They cannot read a position that holds a list. So a list
    /// in the input must become the parts of a `Sum`, and that needs normal play.
    fn may_suit_digits(&self) -> bool {
        let program = self.task.program;
        let makes_a_sum = |&start| Facts::of(program, start).uses(Builtin::SumOfParts);
        let has_parts = program.entries.get("start").is_some_and(makes_a_sum);
        !self.task.has_lengths() || has_parts && self.task.play == Play::Normal
    }

    /// Tries automata, then a search of every part of a sum, and if both fail, `last`.
    fn without_induction(
        &mut self,
        last: impl FnOnce(&mut Self) -> Stepped<Proof>,
    ) -> Stepped<Proof> {
        let earlier = std::mem::take(&mut self.decider.settled);
        let result = self.either(Self::by_automata, Self::by_searching_parts);
        if result.is_err() {
            self.decider.settled = earlier;
        }
        let Err(Stop::Open(reason)) = result else { return result };
        // These reasons help the user more than "the induction failed", so they are preferred.
        let is_telling = matches!(reason, Reason::Uncompared { .. } | Reason::MayRaise { .. });
        match last(self) {
            Err(Stop::Open(_) | Stop::Spent) if is_telling => Err(Stop::Open(reason)),
            result => result,
        }
    }
}
