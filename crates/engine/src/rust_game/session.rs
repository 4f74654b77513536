//! A game in Rust at work: its tables, and its formula on positions.

use std::hash::{DefaultHasher, Hash, Hasher};

use boyi_cases::{Case, Dice};
use boyi_game::{Game, Outcome, Step};
use boyi_search::{Budget, Grundy, Meter, Nimber, Retrograde, Solver, Tables};

use crate::explain::Explanation;
use crate::failure::Failure;
use crate::ply::{Next, implied};
use crate::rust_game::definition::Definition;
use crate::rust_game::game::RustGame;
use crate::rust_game::narrator::Narrator;
use crate::session::{Probe, Session};
use crate::statement::{Answer, Statement, word_for};
use crate::tuning;
use crate::unwind::{caught, of_formula};
use crate::verdict::Evidence;

/// What an explanation may spend on finding the length of best play.
const LENGTH_STEPS: u64 = 1_000_000;

pub(super) struct RustSession<'a, G: Game, S> {
    owner: &'a RustGame,
    definition: Definition<G>,
    outcomes: Tables<G, S>,
    nimbers: Tables<G, Grundy<G>>,
}

impl<'a, G: Game + Clone + Eq + Hash, S: Solver<G>> RustSession<'a, G, S> {
    pub(super) fn new(owner: &'a RustGame, definition: Definition<G>) -> Self {
        Self { owner, definition, outcomes: Tables::default(), nimbers: Tables::default() }
    }

    fn answer(&self, outcome: Outcome) -> Answer {
        let word = word_for(self.owner.about.words, outcome);
        Answer::new(word.copied().unwrap_or("(a draw)"), Some(outcome))
    }

    /// Runs `work` on the start of `case`. The formula's panics are caught within, so one that gets here
    /// is of the rules or the search.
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
            *self = Self::new(self.owner, self.definition);
            let case = self.owner.statement.format().inline(case);
            Err(Failure::Broken(format!(
                "the rules or their search panicked on the case {case}: {message}"
            )))
        })
    }

    fn by_formula(&self, game: &G, position: &G::Position) -> Result<Option<Outcome>, Failure> {
        of_formula(|| (self.definition.formula)(game, position))
    }

    /// The formula's answer for a start, which it must have.
    fn claim(&self, game: &G, start: &G::Position) -> Result<Outcome, Failure> {
        let claim = self.by_formula(game, start)?;
        claim.ok_or_else(|| Failure::FormulaFailed("The formula gives no answer.".to_owned()))
    }

    /// What a step is worth to the mover, by the formula.
    fn worth(&self, game: &G, step: &Step<G::Position>) -> Result<Option<Outcome>, Failure> {
        Ok(match step {
            Step::To(next) => self.by_formula(game, next)?.map(Outcome::reversed),
            Step::End(outcome) => Some(*outcome),
        })
    }

    fn best_move(&self, game: &G, position: &G::Position) -> Result<Option<G::Move>, Failure> {
        of_formula(|| self.definition.best_move.and_then(|best| best(game, position)))
    }

    /// The outcome that the formula's own answers one move on imply, if they imply one.
    fn one_ply(
        &self,
        game: &G,
        mut position: G::Position,
        copy_steps: u64,
        meter: &mut Meter,
    ) -> Result<Option<Outcome>, Failure> {
        // Piles that are in order already need not be sorted again after each move.
        game.normalise(&mut position);
        let has_best_move = self.definition.best_move.is_some();
        let count = match game.heap_bytes(&position) > tuning::LONG_BYTES {
            true => tuning::LISTED_MOVES_IF_LONG,
            false if has_best_move => tuning::LISTED_MOVES_WITH_BEST,
            false => tuning::LISTED_MOVES,
        };
        let mut moves: Vec<G::Move> = game.moves(&position).take(count + 1).collect();
        let is_complete = moves.len() <= count;
        if !is_complete {
            // Seeded by the position, so that a case always gets the same verdict.
            let mut hasher = DefaultHasher::new();
            position.hash(&mut hasher);
            let mut dice = Dice::seeded(hasher.finish(), 0);
            for choice in &mut moves[1..] {
                if let Some(random) = (self.definition.any_move)(game, &position, &mut dice) {
                    *choice = random;
                }
            }
        }
        moves.extend(self.best_move(game, &position)?);
        // The work is counted but not limited: the moves are few.
        _ = meter.spend(moves.len() as u64 * copy_steps, || 0);
        let (mut best, mut has_unknown) = (None, !is_complete);
        for step in moves.iter().filter_map(|choice| game.play(&position, choice)) {
            let worth = self.worth(game, &step)?;
            has_unknown |= worth.is_none();
            best = best.max(worth.or(Some(Outcome::Loss)));
        }
        // A formula with a winning move must show it, so no unknown move can excuse its claim.
        if has_best_move || !has_unknown {
            return Ok(Some(best.unwrap_or(game.without_moves())));
        }
        let claim = self.by_formula(game, &position)?;
        Ok(claim.and_then(|claim| implied(claim, [best, None])))
    }

    fn flaw_at(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: Option<&mut Meter>,
    ) -> Result<Option<String>, Failure> {
        let Definition { symmetric, show, describe, .. } = self.definition;
        let claim = self.claim(game, position)?;
        for twin in if meter.is_none() { symmetric(position) } else { Vec::new() } {
            if self.by_formula(game, &twin)? != Some(claim) {
                return Ok(Some(format!(
                    "The formula answers otherwise for {}, which is the same by symmetry.",
                    show(&twin)
                )));
            }
        }
        let Some(choice) = self.best_move(game, position)? else {
            let has_move =
                || game.moves(position).any(|choice| game.play(position, &choice).is_some());
            let needs_move = claim != Outcome::Loss && has_move();
            return Ok(needs_move
                .then(|| "The formula gives no move that achieves its answer.".to_owned()));
        };
        let achieved = match (game.play(position, &choice), meter) {
            (Some(Step::To(next)), Some(meter)) => {
                Some(self.outcomes.outcome(game, &next, meter)?.reversed())
            }
            (Some(step), _) => self.worth(game, &step)?,
            (None, _) => None,
        };
        Ok((achieved != Some(claim) || claim == Outcome::Loss).then(|| {
            format!(
                "The formula's move ({}) is not legal, or does not achieve its answer.",
                describe(game, &choice)
            )
        }))
    }

    fn explain_at(
        &mut self,
        game: &G,
        start: &G::Position,
        by_search: bool,
        meter: &mut Meter,
    ) -> Result<Explanation, Failure> {
        let definition = &self.definition.clone();
        let tell = |evidence, value: &mut dyn FnMut(&G::Position) -> _| {
            let first: Result<Option<(Outcome, _)>, Failure> = value(start);
            let (outcome, _) = first?
                .ok_or_else(|| Failure::FormulaFailed("The formula gives no answer.".to_owned()))?;
            Explanation::of(
                &mut Narrator { definition, game, evidence, value },
                start,
                outcome,
                None,
                evidence,
            )
        };
        let (mut lengths, mut short) =
            (Retrograde::default(), Budget::default().steps(LENGTH_STEPS).meter());
        let with_lengths = tell(Evidence::Search, &mut |position| {
            let solution = lengths.solve(game, position, &mut short)?;
            Ok(Some((solution.outcome, Some(solution.length))))
        });
        match with_lengths {
            Ok(explanation) => Ok(explanation),
            Err(_) if by_search => tell(Evidence::Search, &mut |position| {
                Ok(Some((self.outcomes.outcome(game, position, meter)?, None)))
            }),
            Err(_) => tell(Evidence::Formula, &mut |position| {
                Ok(self.by_formula(game, position)?.map(|outcome| (outcome, None)))
            }),
        }
    }
}

impl<G, S> Session for RustSession<'_, G, S>
where
    G: Game<Position: Send> + Clone + Eq + Hash + Send,
    S: Solver<G> + Send,
{
    fn search(&mut self, case: &Case, meter: &mut Meter) -> Result<Answer, Failure> {
        let outcome = self
            .at_start(case, |own, game, start| Ok(own.outcomes.outcome(game, &start, meter)?))?;
        Ok(self.answer(outcome))
    }

    fn formula(&mut self, cases: &[Case], _: &mut Meter) -> Result<Vec<Answer>, Failure> {
        let answer =
            |case| self.at_start(case, |own, game, start| Ok(own.answer(own.claim(game, &start)?)));
        cases.iter().map(answer).collect()
    }

    fn grundy(&mut self, case: &Case, meter: &mut Meter) -> Result<Nimber, Failure> {
        self.at_start(case, |own, game, start| {
            Ok(own.nimbers.with(game, meter, |grundy, meter| grundy.nimber(game, &start, meter))?)
        })
    }

    fn explain(&mut self, case: &Case, meter: &mut Meter) -> Result<Explanation, Failure> {
        let by_search = !self.owner.has_boxes() || self.owner.regions.is_searchable(case);
        self.at_start(case, |own, game, start| own.explain_at(game, &start, by_search, meter))
    }

    fn successors(
        &mut self,
        case: &Case,
        limit: usize,
        _: &mut Meter,
    ) -> Result<Option<Vec<Next>>, Failure> {
        let (format, case_of) = (self.owner.statement.format(), self.definition.case_of);
        self.at_start(case, |_, game, start| {
            let moves: Vec<_> = game.moves(&start).take(limit.saturating_add(1)).collect();
            if moves.len() > limit {
                return Ok(None);
            }
            let next =
                moves.iter().filter_map(|choice| game.play(&start, choice)).map(
                    |step| match step {
                        Step::To(next) => case_of(game, &next)
                            .filter(|case| format.admits(case))
                            .map_or(Next::Other, Next::Case),
                        Step::End(outcome) => Next::End(outcome),
                    },
                );
            let next: Vec<_> = next.collect();
            Ok(Some(if next.is_empty() { vec![Next::End(game.without_moves())] } else { next }))
        })
    }

    fn cross_check(
        &mut self,
        _: &Statement,
        case: &Case,
        meter: &mut Meter,
    ) -> Result<Probe<(Answer, Evidence)>, Failure> {
        // Only a game without boxes is scheduled by its work.
        let copy_steps = if self.owner.has_boxes() { 0 } else { 4 + case.size().values() as u64 };
        self.at_start(case, |own, game, start| {
            let found = match (own.definition.second_method)(game, &start) {
                Some(outcome) => Some((outcome, Evidence::SecondMethod)),
                None => own
                    .one_ply(game, start, copy_steps, meter)?
                    .map(|outcome| (outcome, Evidence::OnePly)),
            };
            Ok(found.map_or(Probe::Illegal, |(outcome, evidence)| {
                Probe::Found((own.answer(outcome), evidence))
            }))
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
