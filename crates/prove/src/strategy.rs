//! Checks, for one kind of position, that no move is better than the claim and that some move is
//! *good*: it achieves the claimed value.
//!
//! "Some move is good" has a quantifier, and SMT solvers seldom settle those. So the prover keeps a
//! list of *witnesses*, formulas for a move such as `k = n % 4`, and asks for a position where none
//! of them is good. Each such position suggests one more witness, until none is left, or one has no
//! good move at all.

mod any_move;
mod finder;
mod openings;
mod summary;
mod witnesses;

use boyi_term::{Model, Term};

pub(crate) use self::openings::Witness;
use self::witnesses::Witnesses;

use crate::obligations::{Claim, Obligations};
use crate::rank::Measure;
use crate::relations::Relations;
use crate::samples::short_starts;
use crate::setting::Setting;
use crate::simplify::unfiltered;
use crate::solver::{Decider, Decision, Effort};
use crate::stop::{Stepped, Stop};
use crate::tuning;

const SOME_MOVE: &str = "a move that keeps the claim always exists";
const EXAMPLES_AT_ONCE: usize = 12;

pub(crate) struct Strategy<'a> {
    setting: &'a Setting<'a>,
    pub(crate) kind: usize,
    obligations: Obligations,
    relations: Relations,
    pub(crate) witnesses: Witnesses,
    /// If one formula describes the good move: the number of the position that it changes, and the
    /// new value.
    pub(crate) summary: Option<(Term, Term)>,
    /// Whether it is proved that each position which needs a good move has a move, and that all its
    /// moves are good.
    pub(crate) is_any_move_good: bool,
    /// The terms whose values are asked of the SMT solver in every query, such as the numbers of
    /// the position.
    wanted: Vec<Term>,
    /// Many positions with short lists, drawn on first use. If one of them has no good move among
    /// the formulas found so far, that saves a slow query about all lengths.
    reserve: Option<Vec<Model>>,
}

/// The result of looking for a position that needs a good move, but at which none of the formulas
/// for a move (the witnesses) gives one.
enum Gap {
    /// There is no such position.
    Closed,
    Found(Model),
    /// Exact evaluation did not confirm the SMT solver's values, so they may be no real position.
    Suspected(Model),
    /// More witnesses or sample positions have been added, so the question must be asked again.
    Narrowed,
}

impl<'a> Strategy<'a> {
    /// Prepares the check of `claim` at positions of `kind`. A failure that is found later comes
    /// with values for `wanted`.
    pub(crate) fn new(
        setting: &'a Setting<'a>,
        decider: &mut Decider,
        claim: &Claim,
        kind: usize,
        progress: Option<&Measure>,
        wanted: &[Term],
    ) -> Stepped<Self> {
        let (own, value) = (&setting.game.kinds[kind], claim.0[kind]);
        let mut obligations = claim.obligations(&setting.game, kind, progress)?;
        for condition in obligations.forbidden.iter_mut().chain(&mut obligations.good) {
            *condition = unfiltered(*condition, setting.domain[kind]);
        }
        let samples =
            Vec::from_iter(setting.samples.states[kind].iter().map(|state| state.model.clone()));
        let relations = Relations::find(setting, decider, setting.domain[kind], value, &samples)?;
        let witnesses = Witnesses::new(own, value, &obligations, &samples);
        let wanted = [wanted, &own.variables.numbers, obligations.target.as_slice()].concat();
        Ok(Self {
            setting,
            kind,
            obligations,
            relations,
            witnesses,
            summary: None,
            is_any_move_good: false,
            wanted,
            reserve: None,
        })
    }

    /// `condition`, at a position that play can reach from a legal input.
    fn in_play(&self, condition: Term) -> Term {
        let condition = self.setting.domain[self.kind] & condition;
        condition & self.setting.input.context(&[&[condition], &self.wanted[..]].concat())
    }

    fn decide(&self, decider: &mut Decider, condition: Term, wanted: &[Term]) -> Stepped<Decision> {
        let condition = self.relations.strengthen(self.setting.domain[self.kind] & condition);
        self.setting.decide(decider, condition, &[&self.wanted, wanted].concat(), Effort::Full)
    }

    /// A position, among those where `region` holds, whose claimed value does not follow from its
    /// moves. `None` if it is proved that there is none.
    pub(crate) fn find_failure(
        &mut self,
        decider: &mut Decider,
        region: Term,
    ) -> Stepped<Option<Model>> {
        decider.topic = "all moves".to_owned();
        let own = &self.setting.game.kinds[self.kind];
        let binders = own.loop_variables();
        // A move with loop variables gets a query of its own, in which their ranges bound them. The
        // other moves share one query.
        let (mut queries, plain): (Vec<_>, Vec<_>) =
            self.obligations.forbidden.iter().partition(|breach| breach.mentions_any(&binders));
        queries.insert(0, Term::any(plain));
        for breach in queries {
            match self.decide(decider, region & breach, &[])? {
                Decision::Never => {}
                Decision::Example(model) => return Ok(Some(model)),
                Decision::Open(_) => {
                    return Err(Stop::undecided("some move is better than the claim allows"));
                }
            }
        }
        decider.topic = "some move".to_owned();
        let mut learnt = 0;
        let has_lists = own.has_lists();
        // With folds in the rules even the first query is slow, so formulas for good moves are
        // first learnt from sample positions.
        let is_costly = has_lists && own.move_terms().iter().any(|term| !term.folds().is_empty());
        if is_costly {
            self.fill_reserve();
        } else if self.prove_any_move_good(decider, region)? {
            self.is_any_move_good = true;
            return Ok(None);
        }
        for mut need in self.obligations.needs.clone() {
            if has_lists {
                self.witnesses.turn_to(need);
            }
            if is_costly {
                need = self.narrow(decider, region, need)?;
            } else if has_lists {
                self.witnesses.learn_from_examples(decider)?;
            }
            loop {
                let (model, is_real) = match self.find_gap(decider, region & need)? {
                    Gap::Closed => break,
                    Gap::Narrowed => continue,
                    Gap::Found(model) => (model, true),
                    Gap::Suspected(model) => (model, false),
                };
                learnt += 1;
                if learnt > tuning::MAX_WITNESSES {
                    return Err(Stop::open(
                        "no formula was found for the move that keeps the claim",
                        "Write a `claim` in which that move, or the position after it, appears as a term.",
                    ));
                }
                if !self.witnesses.learn(decider, &model)? {
                    return if is_real { Ok(Some(model)) } else { Err(Stop::undecided(SOME_MOVE)) };
                }
                if has_lists && !model.lists.is_empty() {
                    self.witnesses.prune();
                }
            }
        }
        Ok(None)
    }

    /// `need` says which positions need a good move. Returns it without those at which a single
    /// formula for a move is proved to be good. A query about one changed list is far quicker than
    /// one about several.
    fn narrow(&mut self, decider: &mut Decider, region: Term, mut need: Term) -> Stepped<Term> {
        for _ in 0..tuning::MAX_WITNESSES {
            match self.unserved_in_reserve() {
                Some(model) if self.witnesses.learn(decider, &model)? => self.witnesses.prune(),
                _ => break,
            }
        }
        let mut tried = Vec::new();
        while let Some((good, pick)) =
            self.witnesses.self_sufficient().into_iter().find(|one| !tried.contains(&one.0))
        {
            tried.push(good);
            let fails = region & need & pick.premise & pick.property & !good;
            if let Decision::Never = self.decide(decider, fails, &[])? {
                need = need & !pick.premise;
                self.witnesses.retire(good, pick.premise);
            }
        }
        Ok(need)
    }

    /// Whether a move changes the range or the body of some fold, or skips several of its elements.
    /// If not, a formula for a move can be tested on the values that the SMT solver chose for the
    /// folds, which is much cheaper than finding real lists.
    fn needs_real_lists(&self) -> bool {
        let binders = self.setting.game.kinds[self.kind].loop_variables();
        let mut folds = self.obligations.good.iter().flat_map(|good| good.folds());
        folds.any(|fold| {
            let is_skipped = |x: &&Term| fold.holes.iter().any(|hole| hole.mentions(**x));
            let skips_two = binders.iter().filter(is_skipped).count() > 1;
            skips_two || [fold.from, fold.to, fold.body].iter().any(|x| x.mentions_any(&binders))
        })
    }

    /// Draws the sample positions of `reserve`. Returns `false` if that was done before, or if the
    /// claim is about Grundy values: a sample would then also need a smaller value to reach.
    fn fill_reserve(&mut self) -> bool {
        let is_due = self.reserve.is_none() && self.obligations.target.is_none();
        if is_due {
            let starts = short_starts(self.setting, self.kind).into_iter();
            self.reserve = Some(starts.map(|model| self.witnesses.with_picks(model)).collect());
        }
        is_due
    }

    /// A sample position from `reserve` at which no formula found so far gives a good move. Several
    /// more such positions become examples, so that the next formula is chosen to fit many.
    fn unserved_in_reserve(&mut self) -> Option<Model> {
        let witnesses = &mut self.witnesses;
        let reserve = self.reserve.as_ref()?.iter();
        let mut unserved = Vec::from_iter(
            reserve.filter(|model| !witnesses.is_served(model)).take(EXAMPLES_AT_ONCE).cloned(),
        );
        let first = unserved.pop();
        unserved.retain(|model| !witnesses.examples.contains(model));
        witnesses.examples.extend(unserved);
        first
    }

    /// Looks for a position where `need` holds, but none of the formulas in use gives a good move.
    fn find_gap(&mut self, decider: &mut Decider, need: Term) -> Stepped<Gap> {
        let unserved = need & self.witnesses.all_fail();
        let (lemmas, atoms) = self.witnesses.material();
        if self.setting.game.kinds[self.kind].has_lists() {
            let (real, mut wanted) = (self.in_play(unserved), self.setting.input.variables());
            wanted.extend(&self.wanted);
            if let Some(model) = self.unserved_in_reserve() {
                return Ok(Gap::Found(model));
            }
            if let Decision::Never = self.decide(decider, unserved, &[])? {
                return Ok(Gap::Closed);
            }
            if self.fill_reserve() && self.unserved_in_reserve().is_some() {
                return Ok(Gap::Narrowed);
            }
            if self.needs_real_lists()
                && let Some(model) = decider.short_example(real, &wanted)?
                && model.lists.values().all(|list| list.len() <= tuning::MAX_LISTED_MOVES)
            {
                return Ok(Gap::Found(model));
            }
            if self.witnesses.adopt_spare() {
                return Ok(Gap::Narrowed);
            }
        }
        Ok(match self.decide(decider, unserved & lemmas, &atoms)? {
            Decision::Never => Gap::Closed,
            Decision::Example(model) => Gap::Found(model),
            Decision::Open(Some(model)) if model.holds(unserved) => Gap::Suspected(model),
            Decision::Open(_) => return Err(Stop::undecided(SOME_MOVE)),
        })
    }
}
