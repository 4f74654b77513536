//! Oracles know the right answers. A run has them in one list, the most certain first, and takes the
//! answers of the first that knows them. The report names that one's [`Evidence`].

pub(crate) mod reference;

use std::slice;
use std::sync::{Arc, OnceLock};

use boyi_cases::{Case, Size};
use boyi_game::Outcome;
use boyi_heaps::Period;
use hashbrown::HashMap;

use crate::failure::{Failure, within_budget};
use crate::finding::Expected;
use crate::formula::Formula;
use crate::metered::MeteredSession;
use crate::note::Note;
use crate::ply::Ply;
use crate::session::Probe;
use crate::statement::{Answer, Statement};
use crate::tuning;
use crate::verdict::Evidence;

/// What a search for the answers to one input may cost.
#[derive(Clone, Copy)]
pub(crate) enum SearchEffort {
    /// No search is tried.
    NoSearch,
    /// At most this many steps.
    Steps(u64),
    /// At most this many steps. The search is skipped if such a budget has already run out on an
    /// input of the same size or smaller.
    Wary(u64),
}

pub(crate) trait Oracle: Send + Sync {
    fn evidence(&self) -> Evidence;

    /// What is expected of a subject on `input`.
    fn expect(
        &self,
        input: &[Case],
        session: &mut MeteredSession,
        effort: SearchEffort,
    ) -> Result<Probe<Expected>, Failure>;

    /// Stops using warm reruns, since an answer that is shown or saved must come from a fresh process.
    /// Returns whether it was using them.
    fn become_careful(&self) -> bool {
        false
    }

    fn note(&self) -> Option<Note> {
        None
    }
}

/// Oracles in the order in which they are asked.
#[derive(Clone, Default)]
pub(crate) struct Oracles<'a>(Vec<Arc<dyn Oracle + 'a>>);

impl<'a> Oracles<'a> {
    pub(crate) fn of(oracle: impl Oracle + 'a) -> Self {
        Self::default().then(oracle)
    }

    pub(crate) fn then(mut self, oracle: impl Oracle + 'a) -> Self {
        self.0.push(Arc::new(oracle));
        self
    }

    /// The oracles for whose evidence `is_wanted` holds.
    pub(crate) fn only(&self, is_wanted: impl Fn(Evidence) -> bool) -> Self {
        Self(self.0.iter().filter(|oracle| is_wanted(oracle.evidence())).cloned().collect())
    }

    pub(crate) fn without(&self, unwanted: Evidence) -> Self {
        self.only(|evidence| evidence != unwanted)
    }

    pub(crate) fn any(&self, is_wanted: impl Fn(Evidence) -> bool) -> bool {
        self.0.iter().any(|oracle| is_wanted(oracle.evidence()))
    }

    pub(crate) fn has(&self, wanted: Evidence) -> bool {
        self.any(|evidence| evidence == wanted)
    }

    /// The answers of the first oracle that has them. If none has, the result is [`Probe::TooHard`] when
    /// any of them ran out of budget.
    pub(crate) fn probe(
        &self,
        input: &[Case],
        session: &mut MeteredSession,
        effort: SearchEffort,
    ) -> Result<Probe<Expected>, Failure> {
        let mut unanswered = Probe::Inapplicable;
        for oracle in &self.0 {
            match oracle.expect(input, session, effort)? {
                Probe::Inapplicable => {}
                Probe::TooHard => unanswered = Probe::TooHard,
                found => return Ok(found),
            }
        }
        Ok(unanswered)
    }

    pub(crate) fn expect(
        &self,
        input: &[Case],
        session: &mut MeteredSession,
        effort: SearchEffort,
    ) -> Result<Option<Expected>, Failure> {
        self.probe(input, session, effort).map(Probe::found)
    }

    /// Calls [`Oracle::become_careful`] on each. Returns whether any was using warm reruns.
    pub(crate) fn become_careful(&self) -> bool {
        self.0.iter().filter(|oracle| oracle.become_careful()).count() > 0
    }

    pub(crate) fn notes(&self) -> impl Iterator<Item = Note> {
        self.0.iter().filter_map(|oracle| oracle.note())
    }
}

fn found(answers: Option<Vec<Answer>>, evidence: Evidence) -> Probe<Expected> {
    answers.map_or(Probe::TooHard, |answers| Probe::Found(Expected::new(answers, evidence)))
}

/// An exact search of the rules.
pub(crate) struct BySearch {
    /// Whether [`Problem::is_searchable`](crate::Problem::is_searchable) decides which cases are searched.
    pub(crate) heeds_regions: bool,
}

impl Oracle for BySearch {
    fn evidence(&self) -> Evidence {
        Evidence::Search
    }

    fn expect(
        &self,
        input: &[Case],
        session: &mut MeteredSession,
        effort: SearchEffort,
    ) -> Result<Probe<Expected>, Failure> {
        let problem = session.problem;
        let is_searchable = |all, case| Some(all && problem.is_searchable(case)?);
        let said =
            if self.heeds_regions { input.iter().try_fold(true, is_searchable) } else { None };
        let answers = match (effort, said) {
            (SearchEffort::NoSearch, _) => return Ok(Probe::Inapplicable),
            (_, Some(false)) => None,
            (_, Some(true)) => session.search(input, u64::MAX)?,
            (SearchEffort::Steps(steps), None) => session.search(input, steps)?,
            (SearchEffort::Wary(steps), None) => {
                let size = Size::of(input);
                if session.search_frontier.excludes(size, steps) {
                    return Ok(Probe::TooHard);
                }
                let answers = session.search(input, steps)?;
                if answers.is_none() {
                    session.search_frontier.record(size, steps);
                }
                answers
            }
        };
        Ok(found(answers, Evidence::Search))
    }
}

/// The proved period of a subtraction game. The first field of a case is the size of the heap.
pub(crate) struct ByPeriod(pub(crate) Period);

impl Oracle for ByPeriod {
    fn evidence(&self) -> Evidence {
        Evidence::Period
    }

    fn expect(
        &self,
        input: &[Case],
        session: &mut MeteredSession,
        _: SearchEffort,
    ) -> Result<Probe<Expected>, Failure> {
        let statement = session.problem.statement();
        let answer = |case: &Case| {
            statement.answer_for(Outcome::from_win(self.0.value_at(case.int(0) as u64) != 0))
        };
        Ok(found(input.iter().map(answer).collect(), Evidence::Period))
    }
}

/// The answers that the statement's samples give.
pub(crate) struct BySamples(pub(crate) HashMap<Case, Answer>);

impl Oracle for BySamples {
    fn evidence(&self) -> Evidence {
        Evidence::Sample
    }

    fn expect(
        &self,
        input: &[Case],
        _: &mut MeteredSession,
        _: SearchEffort,
    ) -> Result<Probe<Expected>, Failure> {
        let answers: Option<_> = input.iter().map(|case| self.0.get(case).cloned()).collect();
        Ok(if answers.is_some() { found(answers, Evidence::Sample) } else { Probe::Inapplicable })
    }
}

/// The problem's own formula or guess.
pub(crate) struct OwnFormula {
    evidence: Evidence,
    first_failure: OnceLock<Failure>,
}

impl OwnFormula {
    pub(crate) fn new(evidence: Evidence) -> Self {
        Self { evidence, first_failure: OnceLock::new() }
    }
}

impl Oracle for OwnFormula {
    fn evidence(&self) -> Evidence {
        self.evidence
    }

    fn expect(
        &self,
        input: &[Case],
        session: &mut MeteredSession,
        _: SearchEffort,
    ) -> Result<Probe<Expected>, Failure> {
        // A guess that is right on small cases may be too slow, or recurse too deeply, for large ones.
        let answers = session.formula(input).inspect_err(|failure| {
            if !session.halt.is_due() {
                self.first_failure.get_or_init(|| failure.clone());
            }
        });
        Ok(found(answers.ok(), self.evidence))
    }

    fn note(&self) -> Option<Note> {
        self.first_failure.get().cloned().map(Note::GuessGaveNoAnswer)
    }
}

/// A formula that was derived from the rules, and proved.
pub(crate) struct Derived<'a>(pub(crate) Box<dyn Formula + 'a>);

impl Oracle for Derived<'_> {
    fn evidence(&self) -> Evidence {
        Evidence::Derived
    }

    fn expect(
        &self,
        input: &[Case],
        _: &mut MeteredSession,
        _: SearchEffort,
    ) -> Result<Probe<Expected>, Failure> {
        Ok(found(input.iter().map(|case| self.0.answer(case)).collect(), Evidence::Derived))
    }
}

/// The oracle for a formula on cases beyond search. It expects the best of the formula's own answers one
/// move on, or the answer of a second method if the game has one.
pub(crate) struct FormulaOneMoveOn;

impl Oracle for FormulaOneMoveOn {
    fn evidence(&self) -> Evidence {
        Evidence::OnePly
    }

    fn expect(
        &self,
        input: &[Case],
        session: &mut MeteredSession,
        _: SearchEffort,
    ) -> Result<Probe<Expected>, Failure> {
        let [case] = input else { return Ok(Probe::Inapplicable) };
        let statement = session.problem.statement();
        let checked = session.metered(tuning::THOROUGH_STEPS, |session, meter| {
            session.cross_check(statement, case, meter)
        });
        let checked = within_budget(checked)?.unwrap_or(Probe::TooHard);
        Ok(checked.map(|(answer, evidence)| Expected::new(vec![answer], evidence)))
    }
}

/// The oracle for a program on cases that nothing can answer. It gives no answers, but lists the cases one
/// move on. The program is run on those too, and its answers must not contradict each other.
pub(crate) struct ProgramOneMoveOn {
    /// The most moves of one case that are followed.
    moves: usize,
}

impl ProgramOneMoveOn {
    pub(crate) fn under(statement: &Statement) -> Self {
        let cases = statement.format().tests().max();
        Self { moves: cases.clamp(tuning::SINGLE_PLY_MOVES, tuning::PROGRAM_PLY_MOVES) }
    }
}

impl Oracle for ProgramOneMoveOn {
    fn evidence(&self) -> Evidence {
        Evidence::OnePly
    }

    fn expect(
        &self,
        input: &[Case],
        session: &mut MeteredSession,
        _: SearchEffort,
    ) -> Result<Probe<Expected>, Failure> {
        if input.len() > tuning::PLIES_OF_AN_INPUT {
            return Ok(Probe::TooHard);
        }
        let mut plies = Vec::new();
        for case in input {
            let (size, steps) = (Size::of(slice::from_ref(case)), tuning::USUAL_STEPS);
            // Rules that list a billion moves at once would take all the time and memory there is.
            if session.ply_frontier.excludes(size, steps) {
                return Ok(Probe::TooHard);
            }
            let ply =
                session.metered(steps, |session, meter| Ply::of(session, case, self.moves, meter));
            match within_budget(ply)? {
                Some(Probe::Found(ply)) => plies.push(ply),
                Some(Probe::Inapplicable) => return Ok(Probe::Inapplicable),
                Some(Probe::TooHard) => return Ok(Probe::TooHard),
                None => {
                    session.ply_frontier.record(size, steps);
                    return Ok(Probe::TooHard);
                }
            }
        }
        Ok(Probe::Found(Expected::fitting(plies)))
    }
}

/// The oracle for interactive cases beyond search. It gives empty answers, so that the game is
/// played all the same: losing or breaking a rule shows a fault without a known answer.
pub(crate) struct PlayAlone;

impl Oracle for PlayAlone {
    fn evidence(&self) -> Evidence {
        Evidence::Play
    }

    fn expect(
        &self,
        input: &[Case],
        _: &mut MeteredSession,
        _: SearchEffort,
    ) -> Result<Probe<Expected>, Failure> {
        Ok(Probe::Found(Expected::by_play(input)))
    }
}
