//! One thread's search tables for a game in Rust, and the engine's questions put to that game.

use boyi_cases::Case;
use boyi_engine::ply::FirstMoves;
use boyi_engine::unwind::{caught, of_formula};
use boyi_engine::{
    Answer, Choices, Evidence, Explanation, Failure, FormulaFault, Next, Probe, Problem, Session,
    Statement, word_for,
};
use boyi_game::{Outcome, Step};
use boyi_search::{GameSolver, Meter, Nimber, Tables};

use crate::definition::{Definition, Search, Searchable};
use crate::differential::Differential;

pub(crate) struct RustSession<'a, G: Searchable> {
    owner: &'a Differential<G>,
    pub(crate) definition: &'a Definition<G>,
    pub(crate) search: Search<G>,
    nimbers: Tables<G, GameSolver<G>>,
}

impl<'a, G: Searchable> RustSession<'a, G> {
    pub(crate) fn new(owner: &'a Differential<G>) -> Self {
        let definition = &owner.definition;
        Self { owner, definition, search: (definition.new_search)(), nimbers: Tables::default() }
    }

    fn answer(&self, value: i128) -> Answer {
        let outcome = Outcome::of_worth(value);
        if self.definition.is_score() {
            return Answer::new(value.to_string(), Some(outcome)).of_score();
        }
        let word = word_for(self.owner.posing.words, outcome);
        Answer::new(word.copied().unwrap_or("(a draw)"), Some(outcome))
    }

    /// Runs `work` on the first position of `case`. A panic is reported as a fault of the rules or
    /// the search, since a panic in the formula is caught earlier, by `of_formula`.
    fn at_start<T>(
        &mut self,
        case: &Case,
        work: impl FnOnce(&mut Self, &G, G::Position) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let result = caught(|| {
            let (game, position) = (self.definition.start)(case);
            work(self, &game, position)
        });
        result.unwrap_or_else(|message| {
            *self = Self::new(self.owner);
            let case = self.owner.inline(case);
            Err(Failure::Broken(format!(
                "the rules or their search panicked on the case {case}: {message}"
            )))
        })
    }

    pub(crate) fn by_formula(
        &self,
        game: &G,
        position: &G::Position,
    ) -> Result<Option<i128>, Failure> {
        of_formula(|| (self.definition.formula)(game, position))
    }

    /// The formula's value for the first position of a case. It is an error if it has none.
    pub(crate) fn claim(&self, game: &G, start: &G::Position) -> Result<i128, Failure> {
        Ok(self.by_formula(game, start)?.ok_or(FormulaFault::NoAnswer)?)
    }
}

impl<G: Searchable> Session for RustSession<'_, G> {
    fn search(&mut self, case: &Case, meter: &mut Meter) -> Result<Answer, Failure> {
        let value =
            self.at_start(case, |own, game, start| Ok((own.search)(game, &start, meter)?))?;
        Ok(self.answer(value))
    }

    fn formula(&mut self, cases: &[Case], _: &mut Meter) -> Result<Vec<Answer>, Failure> {
        let answer =
            |case| self.at_start(case, |own, game, start| Ok(own.answer(own.claim(game, &start)?)));
        cases.iter().map(answer).collect()
    }

    fn grundy(&mut self, case: &Case, meter: &mut Meter) -> Result<Nimber, Failure> {
        self.at_start(case, |own, game, start| {
            Ok(own.nimbers.with(game, meter, |solver, meter| solver.nimber(game, &start, meter))?)
        })
    }

    fn explain(&mut self, case: &Case, meter: &mut Meter) -> Result<Explanation, Failure> {
        let by_search = self.owner.is_searchable(case) != Some(false);
        self.at_start(case, |own, game, start| own.explain_at(game, &start, by_search, meter))
    }

    fn choices(
        &mut self,
        case: &Case,
        path: &[usize],
        meter: &mut Meter,
    ) -> Result<Choices, Failure> {
        let by_search = self.owner.is_searchable(case) != Some(false);
        self.at_start(case, |own, game, start| own.choices_at(game, &start, path, by_search, meter))
    }

    fn first_moves(
        &mut self,
        case: &Case,
        limit: usize,
        _: &mut Meter,
    ) -> Result<Option<FirstMoves>, Failure> {
        let (format, definition) = (&self.owner.posing.format, self.definition);
        self.at_start(case, |_, game, start| {
            let moves: Vec<_> = game.moves(&start).take(limit.saturating_add(1)).collect();
            if moves.len() > limit {
                return Ok(None);
            }
            let (mut next, mut gains) = (Vec::new(), Vec::new());
            for choice in &moves {
                next.push(match game.play(&start, choice) {
                    None => continue,
                    Some(Step::End(outcome)) => Next::End(outcome),
                    Some(Step::To(position)) => (definition.case_of.as_ref())
                        .map(|case_of| case_of(game, &position))
                        .filter(|case| format.admits(case))
                        .map_or(Next::Other, Next::Case),
                });
                gains.push(definition.gain(game, &start, choice));
            }
            if next.is_empty() {
                (next, gains) = (vec![Next::End(game.without_moves())], vec![0]);
            }
            Ok(Some(FirstMoves { next, gains: definition.is_score().then_some(gains) }))
        })
    }

    fn cross_check(
        &mut self,
        _: &Statement,
        case: &Case,
        meter: &mut Meter,
    ) -> Result<Probe<(Answer, Evidence)>, Failure> {
        // `copy_steps` is what each tried move is charged for copying the position. In a game with
        // boxes the plan does not depend on counted steps, so nothing is charged.
        let has_boxes = self.owner.regions().is_some();
        let copy_steps = if has_boxes { 0 } else { 4 + case.value_count() as u64 };
        self.at_start(case, |own, game, start| {
            let (value, evidence) = match &own.definition.second_method {
                Some(method) => (Some(method(game, &start).worth()), Evidence::SecondMethod),
                None => (own.one_ply(game, start, copy_steps, meter)?, Evidence::OnePly),
            };
            Ok(value
                .map_or(Probe::Inapplicable, |value| Probe::Found((own.answer(value), evidence))))
        })
    }

    fn flaw(
        &mut self,
        case: &Case,
        by_search: bool,
        meter: &mut Meter,
    ) -> Result<Option<String>, Failure> {
        if self.definition.best_move.is_none() {
            return Ok(None);
        }
        self.at_start(case, |own, game, start| {
            own.flaw_at(game, &start, by_search.then_some(meter))
        })
    }
}
