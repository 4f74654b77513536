//! Decides whether a condition can hold, by giving the SMT solver ever more exact encodings of it
//! until one is settled.

use std::time::{Duration, Instant};

use boyi_process::Cancel;
use boyi_term::{Model, Ranges, Term};

use super::bit_vectors::BitVectors;
use super::installed::{SmtSolver, SmtSolvers};
use super::instances::Instances;
use super::integers::{self, Arithmetic, Script, symbol, visible};
use super::lemmas::{self, Hidden};
use super::process::{Process, Reply};
use super::{polynomials, residues};
use crate::proof::{Query, Reason};
use crate::stop::{Stepped, Stop};
use crate::task::Allowance;
use crate::tuning;

pub(crate) enum Decision {
    /// The condition holds for no values at all.
    Never,
    /// The condition holds for these values, by exact evaluation. The value of a fold is still only
    /// the SMT solver's choice, and perhaps no real list gives it.
    Example(Model),
    /// Not settled. The values, if there are any, satisfy a weaker condition that the SMT solver
    /// was given, but perhaps not the real one.
    Open(Option<Model>),
}

impl Decision {
    pub(crate) fn is_never(&self) -> bool {
        matches!(self, Self::Never)
    }

    /// The model, confirmed or not. It may guide a search, but proves nothing.
    pub(crate) fn hint(self) -> Option<Model> {
        match self {
            Self::Never => None,
            Self::Example(model) => Some(model),
            Self::Open(model) => model,
        }
    }
}

/// How long the SMT solver may take over one form of a question.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effort {
    Glance,
    /// For a question that the proof can do without.
    Brief,
    Full,
}

pub(crate) struct Decider<'a> {
    process: Process,
    /// The installed SMT solvers, with the one to ask next first.
    solvers: Vec<&'a SmtSolver>,
    started: Instant,
    /// What is left of the allowance, apart from its time.
    pub(crate) left: Allowance,
    /// The time at which the current route must stop, so that the next one gets its turn.
    pub(crate) yield_at: Option<Instant>,
    /// The step of the proof under way, such as `all moves`. Each saved query is labelled with it.
    pub(crate) topic: String,
    /// The queries that the SMT solver found unsatisfiable.
    pub(crate) settled: Vec<Query>,
}

impl<'a> Decider<'a> {
    pub(crate) fn new(solvers: &'a SmtSolvers, allowance: Allowance, cancel: Cancel) -> Self {
        Self {
            process: Process::new(cancel),
            solvers: solvers.0.iter().collect(),
            started: Instant::now(),
            left: allowance,
            yield_at: None,
            topic: String::new(),
            settled: Vec::new(),
        }
    }

    pub(crate) fn has_solver(&self) -> bool {
        !self.solvers.is_empty()
    }

    /// The time from now to `deadline`, or to the end of the whole allowance if that comes first.
    pub(crate) fn time_until(&self, deadline: Instant) -> Duration {
        let left = self.left.time.saturating_sub(self.started.elapsed());
        left.min(deadline.saturating_duration_since(Instant::now()))
    }

    /// Fails if the time is up. Long work that makes no query must call this.
    pub(crate) fn check_time(&self) -> Stepped<()> {
        let must_yield = self.yield_at.is_some_and(|time| Instant::now() > time);
        if must_yield || self.process.is_cancelled() { Err(Stop::Spent) } else { Ok(()) }
    }

    /// Runs `work` without saving its queries, because the verdict does not rest on them.
    pub(crate) fn aside<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.settled.len();
        let result = work(self);
        self.settled.truncate(mark);
        result
    }

    /// Whether `condition` can hold. If so, the answer also has values for the variables, list
    /// elements and folds in `wanted`.
    pub(crate) fn decide(
        &mut self,
        condition: Term,
        wanted: &[Term],
        effort: Effort,
    ) -> Stepped<Decision> {
        self.check_time()?;
        if condition.is_false() {
            return Ok(Decision::Never);
        }
        let mut instances = Instances::of(condition, wanted);
        for _ in (1..tuning::GENERATIONS).take_while(|_| !condition.folds().is_empty()) {
            match self.decide_with(condition & instances.lemmas(), wanted, effort, 0)? {
                answer @ (Decision::Never | Decision::Open(None)) => return Ok(answer),
                _ if instances.deepen() => {}
                answer @ Decision::Example(_) => return Ok(answer),
                Decision::Open(Some(_)) => break,
            }
        }
        self.decide_with(condition & instances.lemmas(), wanted, effort, tuning::LEMMA_ROUNDS)
    }

    /// Like `decide`, for a `condition` that already includes the lemmas about its folds. If the
    /// SMT solver's values for products or xors are false, lemmas are added and it is asked again,
    /// up to `rounds` times.
    pub(super) fn decide_with(
        &mut self,
        condition: Term,
        wanted: &[Term],
        effort: Effort,
        rounds: usize,
    ) -> Stepped<Decision> {
        let wanted = &Vec::from_iter(visible(wanted).into_iter().filter(|term| term.is_unknown()));
        let irrationalities = polynomials::irrationalities(condition);
        let plain = condition & irrationalities;
        let roots = lemmas::roots(condition);
        let products = || integers::script(plain & roots, wanted, Arithmetic::Nonlinear);
        // Linear lemmas are too weak for a quadratic form or a square root, so first ask such a
        // query in nonlinear arithmetic.
        let is_curved = !(irrationalities & roots).is_true();
        if is_curved && let Some(answer) = checked(self.ask(&products(), effort, |x| x)?, condition)
        {
            return Ok(answer);
        }
        let condition =
            plain & polynomials::expansions(condition) & polynomials::xor_cases(condition);
        let hidden = Hidden::of(condition);
        let mut bits = hidden.has_bits().then(|| BitVectors::encode(condition, wanted)).flatten();
        if hidden.suits_bits()
            && let Some(answer) = self.by_bits(bits.as_ref(), condition, Effort::Brief)?
        {
            return Ok(answer);
        }
        let mut relaxed = condition & hidden.lemmas(&mut Ranges::implied_by(condition));
        let mut hint = None;
        for round in 0..rounds.max(1) {
            let linear_effort = if bits.is_some() { Effort::Brief } else { effort };
            let model = match self.by_linear(relaxed, wanted, linear_effort)? {
                Decision::Example(model) => model,
                Decision::Never => return Ok(Decision::Never),
                Decision::Open(_) => break,
            };
            if let Some(exact) = confirmed(condition, &model) {
                return Ok(Decision::Example(exact));
            }
            hint = Some(unknowns_only(&model));
            if rounds == 0 {
                return Ok(Decision::Open(hint));
            }
            if round % tuning::ROUNDS_PER_EXACT_CASE == 0 {
                let special = relaxed & hidden.exact_case(&model);
                let found = self.aside(|own| own.by_linear(special, wanted, Effort::Glance))?;
                if let Some(exact) = found.hint().and_then(|model| confirmed(condition, &model)) {
                    return Ok(Decision::Example(exact));
                }
            }
            if round > 0
                && !hidden.is_nonlinear()
                && let Some(answer) = self.by_bits(bits.take().as_ref(), condition, effort)?
            {
                return Ok(answer);
            }
            let corrections = hidden.corrections(&model);
            if corrections.is_true() {
                break;
            }
            relaxed = relaxed & corrections;
        }
        if hidden.is_nonlinear()
            && effort == Effort::Full
            && !is_curved
            && let Some(answer) = checked(self.ask(&products(), Effort::Brief, |x| x)?, condition)
        {
            return Ok(answer);
        }
        Ok(self.by_bits(bits.as_ref(), condition, effort)?.unwrap_or(Decision::Open(hint)))
    }

    /// Asks in linear arithmetic. If `residues::split` gives a second form of the condition, each
    /// form gets a short time before either gets a long one.
    fn by_linear(&mut self, condition: Term, wanted: &[Term], effort: Effort) -> Stepped<Decision> {
        let split = residues::split(condition);
        let mut tries = vec![
            (split, Effort::Glance),
            (condition, Effort::Glance),
            (split, effort),
            (condition, effort.min(Effort::Brief)),
        ];
        if split == condition {
            tries = vec![(condition, effort)];
        } else if effort == Effort::Glance {
            tries.truncate(2);
        } else if split.parts().len() > tuning::MAX_GLANCED_TERMS {
            tries.drain(..2);
        }
        // `residues::split` may have cancelled a term whose value is still needed, so ask for the
        // values of the original condition's terms too.
        let mut wanted = [wanted, &visible(&[condition])].concat();
        wanted.retain(|&term| Arithmetic::Linear.hides(term));
        for (form, effort) in tries {
            match self.ask(&integers::script(form, &wanted, Arithmetic::Linear), effort, |x| x)? {
                Decision::Open(_) => {}
                answer => return Ok(answer),
            }
        }
        Ok(Decision::Open(None))
    }

    fn by_bits(
        &mut self,
        bits: Option<&BitVectors>,
        condition: Term,
        effort: Effort,
    ) -> Stepped<Option<Decision>> {
        let Some(bits) = bits else { return Ok(None) };
        let mut answer = self.ask(&bits.script, effort, |value| bits.signed(value))?;
        if let Decision::Example(model) = &mut answer {
            model.values.extend(bits.free.iter().map(|&variable| (variable, 0)));
        }
        Ok(checked(answer, condition))
    }

    /// Runs one query, and charges it to the allowance. The values in the answer are the SMT
    /// solver's own, not yet checked by exact evaluation.
    fn ask(
        &mut self,
        script: &Script,
        effort: Effort,
        read: impl Fn(i128) -> i128,
    ) -> Stepped<Decision> {
        self.check_time()?;
        self.left.queries = self.left.queries.checked_sub(1).ok_or(Stop::Spent)?;
        let names: Vec<_> = script.unknowns.iter().map(|&unknown| symbol(unknown)).collect();
        let time = match effort {
            Effort::Glance => self.left.query_time.min(tuning::GLANCE),
            Effort::Brief => self.left.query_time.min(tuning::BRIEF_QUERY),
            Effort::Full => self.left.query_time,
        };
        Ok(match self.reply(&script.text, &names, time)? {
            Reply::Unsatisfiable => {
                self.settled.push(Query {
                    topic: self.topic.clone(),
                    script: script.text.clone(),
                    solver: self.solvers[0].name.clone(),
                });
                Decision::Never
            }
            Reply::Satisfiable(values) => {
                let values = script.unknowns.iter().copied().zip(values.into_iter().map(read));
                Decision::Example(Model::default().with(values))
            }
            Reply::Unknown => {
                self.left.unanswered = self.left.unanswered.checked_sub(1).ok_or(Stop::Spent)?;
                Decision::Open(None)
            }
        })
    }

    /// The first answer that any SMT solver gives within `time`. One is often quick where another
    /// is stuck, so on a small query each gets a short turn before any gets a long one. z3 is
    /// better at products and at long queries about lists, and cvc5 starts faster.
    fn reply(&mut self, script: &str, names: &[String], time: Duration) -> Stepped<Reply> {
        let is_large = script.len() > tuning::MAX_GLANCED_BYTES;
        let turns = match self.solvers.len() {
            0 => return Err(Stop::Broken(Reason::NoSolver)),
            1 => vec![time],
            _ if time <= tuning::GLANCE => vec![time],
            _ if is_large => vec![time.min(tuning::BRIEF_QUERY).max(time / 2)],
            _ => vec![tuning::GLANCE, time / 2],
        };
        let suits_z3 = is_large && script.contains("(declare-fun") || script.contains("NIA)");
        self.solvers.sort_by_key(|solver| solver.is_current_z3 != suits_z3);
        for turn in turns {
            for _ in 0..self.solvers.len() {
                self.check_time()?;
                let left = self.yield_at.map(|end| end.saturating_duration_since(Instant::now()));
                let turn = turn.min(left.unwrap_or(turn).max(tuning::GLANCE));
                match self.process.check(self.solvers[0], script, names, turn)? {
                    Reply::Unknown => self.solvers.rotate_left(1),
                    reply => return Ok(reply),
                }
            }
        }
        Ok(Reply::Unknown)
    }
}

fn unknowns_only(model: &Model) -> Model {
    let mut model = model.clone();
    model.values.retain(|term, _| term.is_unknown());
    model
}

/// `model` without the SMT solver's values for products, quotients and xors, if `condition` still
/// holds when those are computed exactly.
fn confirmed(condition: Term, model: &Model) -> Option<Model> {
    Some(unknowns_only(model)).filter(|exact| exact.holds(condition))
}

/// `answer`, if it is "never", or has values that really satisfy `condition`.
fn checked(answer: Decision, condition: Term) -> Option<Decision> {
    match answer {
        Decision::Never => Some(Decision::Never),
        Decision::Example(model) => confirmed(condition, &model).map(Decision::Example),
        Decision::Open(_) => None,
    }
}
