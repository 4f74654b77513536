//! The questions that go to the evaluator. Each gives `None` where CPython must answer instead.

use boyi_engine::Failure;
use boyi_evaluator::{BestMoves, Evaluator, Halt, ListedPosition, Listing, Root};
use boyi_game::Turn;
use boyi_search::{Meter, Nimber, Rating, Valuation};
use boyi_syntax::tree::Constant;

use super::audit::{self, Relist, Relisted};
use super::native::failure_at;
use super::work::Work;

/// A report explains an answer by a line of best play. CPython lists the moves of a position in it
/// only if there are at most this many. Otherwise the evaluator picks the best.
const MOST_RELISTED: usize = 100;
/// The same for the first position, whose best moves matter most.
const MOST_RELISTED_AT_START: usize = 2000;

type Answered<T> = Result<Option<T>, Failure>;

/// The moves of one position as text, from the evaluator and from CPython.
pub(crate) struct Comparison {
    /// The evaluator's moves, or why it could not list them.
    pub(crate) evaluator: Result<String, String>,
    /// CPython's moves, or its error. CPython is not asked if the evaluator ran out of budget.
    pub(crate) python: Result<String, String>,
}

impl Work<'_> {
    pub(super) fn compare(&mut self, position: &Constant) -> Result<Comparison, Failure> {
        let list = |evaluator: &mut Evaluator, meter: &mut Meter| {
            Ok(evaluator.list(position, Turn::First, &mut meter.clone()))
        };
        let (evaluator, is_shuffled) = match self.evaluate(list)? {
            Some(Ok((listing, is_shuffled))) => (Ok(listing.text(is_shuffled)), is_shuffled),
            Some(Err(Halt::Declined(obstacle))) => (Err(obstacle.to_string()), false),
            Some(Err(Halt::Failed(error, ..))) => {
                return Ok(Comparison {
                    evaluator: Err(error.to_string()),
                    python: Err(String::new()),
                });
            }
            None => (Err("there is no evaluator".to_owned()), false),
        };
        let request = Relist {
            case: self.file.sent(self.case),
            positions: vec![(position.to_string(), 0)],
            start: false,
        };
        let python = match self.at_audits_cost(u64::MAX, |work| work.call(&request))?.0.pop() {
            Some(Relisted::Gave(listing)) => Ok(listing.text(is_shuffled)),
            Some(Relisted::Raised(error)) => Err(error),
            _ => Err("it ran out of memory or of stack".to_owned()),
        };
        Ok(Comparison { evaluator, python })
    }

    pub(super) fn evaluate<T>(
        &mut self,
        work: impl FnOnce(&mut Evaluator, &mut Meter) -> Result<T, Halt>,
    ) -> Answered<T> {
        let outside = self.live.bytes();
        let Some(evaluator) = self.native.evaluator(self.file, self.case, outside, self.meter)
        else {
            return Ok(None);
        };
        // Reserve no memory in the meter: the evaluator was given `outside`, and counts it by
        // itself.
        self.meter.hold_back(0);
        match work(evaluator, self.meter) {
            Ok(answer) => Ok(Some(answer)),
            Err(Halt::Failed(error, places, position)) => {
                Err(failure_at(self.file, self.case, error, places, position))
            }
            Err(Halt::Declined(obstacle)) => {
                self.native.decline(obstacle);
                Ok(None)
            }
        }
    }

    /// Runs a search, whose answer stands only if the audit then finds no difference.
    fn evaluate_audited<T>(
        &mut self,
        calls_start: bool,
        work: impl FnOnce(&mut Evaluator, &mut Meter) -> Result<T, Halt>,
    ) -> Answered<T> {
        let answer = self.evaluate(work)?;
        if answer.is_some() {
            let checks_start = calls_start && self.native.audit.starts.is_sample();
            self.audit_samples(checks_start)?;
        }
        Ok(answer.filter(|_| self.native.is_on()))
    }

    /// Runs `work` in the evaluator, and charges the audit's budget for CPython to repeat it.
    /// `None` if too little of that budget is left, or the evaluator cannot run the code.
    fn rehearse<T>(
        &mut self,
        work: impl FnOnce(&mut Evaluator, &mut Meter) -> Result<T, Halt>,
    ) -> Option<T> {
        let mut audit = std::mem::take(&mut self.native.audit);
        let evaluator = self.native.evaluator(self.file, self.case, 0, self.meter);
        let result = evaluator.and_then(|evaluator| audit.rehearse(evaluator, self.meter, work));
        self.native.audit = audit;
        match result? {
            Ok(result) => return Some(result),
            // The search stopped at a winning move, before a later move that the evaluator cannot
            // compute. That move may be an error in the rules, so let CPython redo the case and
            // report it.
            Err(Halt::Declined(obstacle)) => self.native.decline(obstacle),
            Err(Halt::Failed(..)) => {}
        }
        None
    }

    fn audit_samples(&mut self, checks_start: bool) -> Result<(), Failure> {
        let evaluator = self.native.evaluator(self.file, self.case, 0, self.meter);
        let mut samples = evaluator.map(Evaluator::take_samples).unwrap_or_default();
        if (samples.is_empty() && !checks_start) || !self.can_send_case() {
            return Ok(());
        }
        // The audit's budget may not cover all the sampled positions. So check the first one, and
        // then the rest from the latest back, since those come from furthest into the search.
        if let Some(later) = samples.get_mut(1..) {
            later.reverse();
        }
        let start = checks_start.then(|| self.rehearse(Evaluator::start)).flatten();
        let mut listed = Vec::new();
        for (position, turn) in samples {
            let listing = self.rehearse(|evaluator, meter| evaluator.list(&position, turn, meter));
            listed.extend(listing.map(|listing| (position, turn, listing)));
        }
        if !self.native.is_on() || (listed.is_empty() && start.is_none()) {
            return Ok(());
        }
        let positions =
            listed.iter().map(|(position, turn, _)| (position.to_string(), *turn as u8));
        let request = Relist {
            case: self.file.sent(self.case),
            positions: positions.collect(),
            start: start.is_some(),
        };
        let (listings, their_start) = self.at_audits_cost(u64::MAX, |work| work.call(&request))?;
        let of_start = start.and_then(|(start, is_shuffled)| {
            their_start.difference("`start`", &start, |start| start.text(is_shuffled))
        });
        let of_moves = || {
            listed.iter().zip(&listings).find_map(
                |((position, turn, (ours, is_shuffled)), theirs)| {
                    let call = audit::call_of_moves(position, *turn);
                    theirs.difference(&call, ours, |listing| listing.text(*is_shuffled))
                },
            )
        };
        self.report(of_start.or_else(of_moves));
        Ok(())
    }

    /// Charges the audit's budget for sending the case to CPython. False if too little is left.
    fn can_send_case(&mut self) -> bool {
        self.native.audit.pay_for_case(self.native.steps(), self.case)
    }

    fn report(&mut self, difference: Option<String>) {
        if let Some(difference) = difference {
            let case = self.file.statement.format().inline(self.case);
            self.native.differs(self.file, format!("in the case {case}, {difference}"));
        }
    }

    /// Runs `work` with at most `steps`, and charges them to the audit and not to the search.
    fn at_audits_cost<T>(&mut self, steps: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = audit::meter_with_steps(self.meter, steps);
        let search = std::mem::replace(self.meter, own);
        let before = self.live.starting_time;
        let result = work(self);
        let own = std::mem::replace(self.meter, search);
        self.meter.extend(self.live.starting_time - before);
        self.native.audit.spend(own.spent());
        result
    }

    pub(super) fn evaluate_value(&mut self, root: Root) -> Answered<Valuation> {
        let calls_start = matches!(root, Root::Start);
        self.evaluate_audited(calls_start, |evaluator, meter| evaluator.value(root, meter))
    }

    pub(super) fn evaluate_nimber(&mut self, root: Root) -> Answered<Nimber> {
        let calls_start = matches!(root, Root::Start);
        self.evaluate_audited(calls_start, |evaluator, meter| evaluator.nimber(root, meter))
    }

    pub(super) fn evaluate_has_more_moves(&mut self, limit: usize) -> Answered<bool> {
        self.evaluate(|evaluator, meter| evaluator.has_more_moves(limit, meter))
    }

    /// Rates the moves that CPython has listed, after checking that the evaluator lists the same
    /// moves.
    pub(super) fn evaluate_moves(
        &mut self,
        position: &ListedPosition,
        turn: Turn,
    ) -> Answered<Vec<Option<Rating>>> {
        for (part, theirs) in position.distinct.iter().zip(&position.moves) {
            let ours = self.evaluate(|evaluator, meter| evaluator.list(part, turn, meter))?;
            let Some((ours, is_shuffled)) = ours else { return Ok(None) };
            let theirs = Listing::Moves(theirs.clone());
            let call = audit::call_of_moves(part, turn);
            self.report(audit::difference(
                &call,
                &ours.text(is_shuffled),
                &theirs.text(is_shuffled),
            ));
        }
        let mut spare_steps = self.spare_steps;
        let ratings = self.evaluate_audited(false, |evaluator, meter| {
            evaluator.rate(position, turn, spare_steps.as_mut(), meter)
        });
        self.spare_steps = spare_steps;
        ratings
    }

    /// The best moves of a position that has too many for CPython to list quickly. It looks for all of
    /// them at the start of a line of play, and elsewhere for one.
    pub(super) fn evaluate_best_moves(
        &mut self,
        position: &ListedPosition,
        turn: Turn,
        is_start: bool,
    ) -> Answered<BestMoves> {
        let (fewest, given) = match self.spare_steps {
            Some(steps) if is_start => (MOST_RELISTED_AT_START, steps),
            _ => (MOST_RELISTED, 0),
        };
        let mut left = given;
        let best = self.evaluate_audited(false, |evaluator, meter| {
            evaluator.best_moves(position, turn, fewest, &mut left, meter)
        });
        self.spare_steps = self.spare_steps.map(|steps| steps - (given - left));
        best.map(Option::flatten)
    }

    /// Whether `valid` accepts the case. `in_cpython` runs `valid` in CPython, for the audit.
    pub(super) fn evaluate_validity(
        &mut self,
        in_cpython: impl FnOnce(&mut Self) -> Result<bool, Failure>,
    ) -> Answered<bool> {
        let Some(ours) = self.evaluate(Evaluator::is_valid)? else { return Ok(None) };
        if self.native.audit.validities.is_sample()
            && self.can_send_case()
            && self.rehearse(Evaluator::is_valid).is_some()
        {
            let theirs = self.at_audits_cost(u64::MAX, in_cpython)?;
            self.report(audit::difference("`valid`", &ours.to_string(), &theirs.to_string()));
            return Ok(Some(theirs));
        }
        Ok(Some(ours))
    }

    /// The text of `output`, and the value of the start if the answer depends on it. `in_cpython`
    /// runs `output` in CPython, for the audit.
    pub(super) fn evaluate_output(
        &mut self,
        in_cpython: impl FnOnce(&mut Self) -> Result<String, Failure>,
    ) -> Answered<(String, Option<i128>)> {
        if self.evaluate(|evaluator, _| Ok(evaluator.has_output()))? != Some(true) {
            return Ok(None);
        }
        let needs_start = self.file.declaration.needs_start;
        let value = needs_start.then(|| self.evaluate_value(Root::Start)).transpose()?.flatten();
        let output = |evaluator: &mut Evaluator, meter: &mut Meter| {
            evaluator.output(value.map(|v| v.value), meter)
        };
        let Some(ours) = self.evaluate_audited(false, output)? else { return Ok(None) };
        if self.native.audit.outputs.is_sample()
            && self.can_send_case()
            && self.rehearse(output).is_some()
        {
            let credit = self.native.audit.credit(self.native.steps());
            match self.at_audits_cost(credit, in_cpython) {
                Ok(theirs) => self.report(audit::difference("`output`", &ours, &theirs)),
                // The file's `output` solves more positions than the audit's budget pays for, so
                // this call goes unchecked.
                Err(Failure::OverBudget(..)) if self.is_worker_usable => {}
                Err(failure) => return Err(failure),
            }
        }
        Ok(self.native.is_on().then_some((ours, value.map(|value| value.value))))
    }
}

#[cfg(test)]
mod tests;
