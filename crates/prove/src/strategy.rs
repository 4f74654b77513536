//! Checks the obligations of one kind of position.
//!
//! "Some move is good" has a quantifier, and solvers seldom settle those. So the solver is asked
//! instead for a position where none of a list of formulas gives a good move. Each such position
//! suggests one more formula, until none is left, or one has no good move at all.

use boyi_cases::Dice;

use crate::domain::list_folds;
use crate::obligations::{Claim, Obligations};
use crate::rank::Measure;
use crate::relations::Relations;
use crate::setting::{Setting, Stepped, Stop};
use crate::solver::{Answer, Decider, Effort, Pick, picks};
use crate::translate::Binder;
use crate::tuning;
use crate::witness::{Finder, Suggestion};
use boyi_term::{FoldOp, Model, Node, Term};

/// The sample positions that a formula is scored on.
const MAX_EXAMPLES: usize = 40;

/// A move with a term in place of each binder.
#[derive(Clone)]
pub(crate) struct Witness {
    pub(crate) step: usize,
    pub(crate) values: Vec<(Term, Term)>,
    good: Term,
}

/// A move whose indices into lists are chosen, and whose other binders are not.
struct Opening {
    base: Witness,
    binders: Vec<Binder>,
    finder: Finder,
}

pub(crate) struct Strategy<'a> {
    setting: &'a Setting<'a>,
    pub(crate) kind: usize,
    obligations: Obligations,
    relations: Relations,
    pub(crate) picks: Vec<Pick>,
    witnesses: Vec<Witness>,
    openings: Vec<Opening>,
    /// Positions that need a good move.
    examples: Vec<Model>,
    /// The terms that each model must give a value.
    wanted: Vec<Term>,
}

impl<'a> Strategy<'a> {
    /// Models give a value to each of `wanted`.
    pub(crate) fn new(
        setting: &'a Setting<'a>,
        decider: &mut Decider,
        claim: &Claim,
        kind: usize,
        progress: Option<&Measure>,
        wanted: &[Term],
    ) -> Stepped<Self> {
        let (own, value) = (&setting.game.kinds[kind], claim.0[kind]);
        let obligations = claim.obligations(&setting.game, kind, progress)?;
        let samples: Vec<_> =
            setting.samples.states[kind].iter().map(|state| state.model.clone()).collect();
        let relations = Relations::find(setting, decider, setting.domain[kind], value, &samples)?;
        let extremes =
            [1, -1].into_iter().flat_map(|sign| list_folds(own, FoldOp::Max, move |x| x * sign));
        let mut folds = value.folds();
        folds.extend(
            extremes.filter_map(Term::as_fold).filter(|fold| !value.folds().contains(fold)),
        );
        let mut strategy = Self {
            setting,
            kind,
            wanted: [wanted, &own.variables.numbers, obligations.target.as_slice()].concat(),
            obligations,
            relations,
            picks: folds.iter().flat_map(picks).collect(),
            witnesses: Vec::new(),
            openings: Vec::new(),
            examples: Vec::new(),
        };
        (0..own.moves.len()).for_each(|step| strategy.open(step, value));
        strategy.add_samples(samples, value);
        Ok(strategy)
    }

    /// Adds a move, once for each way to put picked elements in place of its indices.
    fn open(&mut self, step: usize, claim: Term) {
        let own = &self.setting.game.kinds[self.kind];
        let good = self.obligations.good[step];
        let indices = good.parts().into_iter().flat_map(|part| match &*part.node() {
            Node::At(_, index) => vec![*index],
            Node::Fold(fold) => fold.holes.clone(),
            _ => Vec::new(),
        });
        let indices: Vec<_> = indices.collect();
        let (mut bases, mut binders) =
            (vec![Witness { step, values: Vec::new(), good }], Vec::new());
        for binder in &own.moves[step].binders {
            let mut offsets: Vec<_> =
                indices.iter().filter_map(|&index| (index - binder.variable).constant()).collect();
            offsets.sort_unstable();
            offsets.dedup();
            if offsets.is_empty() {
                binders.push(*binder);
                continue;
            }
            let places: Vec<_> = self
                .picks
                .iter()
                .flat_map(|pick| offsets.iter().map(|&offset| pick.index - offset))
                .collect();
            bases = bases
                .iter()
                .flat_map(|base| places.iter().map(|&place| base.with(&[(binder.variable, place)])))
                .collect();
        }
        for base in bases.into_iter().filter(|base| !base.good.is_false()) {
            if binders.is_empty() {
                self.witnesses.push(base);
                continue;
            }
            let chosen = |end: Term| end.substitute(&base.values);
            let binders: Vec<_> = binders
                .iter()
                .map(|b| Binder { from: chosen(b.from), to: chosen(b.to), ..*b })
                .collect();
            let leading = [self.obligations.target.as_slice(), &own.variables.numbers].concat();
            let indices: Vec<_> = self.picks.iter().map(|pick| pick.index).collect();
            let finder = Finder::new(binders.clone(), base.good, claim, &leading, &indices);
            self.wanted.extend(&finder.atoms);
            self.openings.push(Opening { base, binders, finder });
        }
    }

    fn add_samples(&mut self, samples: Vec<Model>, claim: Term) {
        let mut dice = Dice::seeded(3, 0);
        let stride = samples.len().div_ceil(MAX_EXAMPLES * 3 / 2).max(1);
        for mut model in samples.into_iter().step_by(stride) {
            if let (Some(target), Some(grundy)) = (self.obligations.target, model.value(claim)) {
                model.values.insert(target, dice.between(0, grundy.saturating_sub(1)));
            }
            let longest = model.lists.values().map(Vec::len).max().unwrap_or(0) as i128;
            for pick in &self.picks {
                let fitting =
                    (0..longest).find(|&index| model.with([(pick.index, index)]).holds(pick.lemma));
                model.values.insert(pick.index, fitting.unwrap_or(0));
            }
            if self.obligations.needs.iter().any(|&need| model.value(need) != Some(0)) {
                self.add_example(model);
            }
        }
    }

    fn add_example(&mut self, model: Model) {
        self.openings.iter_mut().for_each(|opening| opening.finder.add_example(&model));
        self.examples.push(model);
    }

    fn decide(&self, decider: &mut Decider, condition: Term) -> Stepped<Answer> {
        let condition = self.relations.strengthen(self.setting.domain[self.kind] & condition);
        self.setting.decide(decider, condition, &self.wanted, Effort::Full)
    }

    /// A position, among those where `region` holds, at which some obligation fails.
    pub(crate) fn find_failure(
        &mut self,
        decider: &mut Decider,
        region: Term,
    ) -> Stepped<Option<Model>> {
        decider.topic = "all moves".to_owned();
        let own = &self.setting.game.kinds[self.kind];
        let binders: Vec<_> =
            own.moves.iter().flat_map(|step| &step.binders).map(|binder| binder.variable).collect();
        // A binder has bounds only in a query of its own.
        let (mut queries, plain): (Vec<_>, Vec<_>) =
            self.obligations.forbidden.iter().partition(|breach| breach.mentions_any(&binders));
        queries.insert(0, Term::any(plain));
        for breach in queries {
            match self.decide(decider, region & breach)? {
                Answer::Never => {}
                Answer::Example(model) => return Ok(Some(model)),
                Answer::Open(_) => {
                    return Err(Stop::undecided("some move is better than the claim allows"));
                }
            }
        }
        decider.topic = "some move".to_owned();
        for need in self.obligations.needs.clone() {
            let lemmas = Term::all(self.picks.iter().map(|pick| pick.lemma));
            loop {
                let is_unserved = Term::all(self.witnesses.iter().map(|witness| !witness.good));
                let (model, is_exact) = match self
                    .decide(decider, region & need & lemmas & is_unserved)?
                {
                    Answer::Never => break,
                    Answer::Example(model) => (model, true),
                    Answer::Open(Some(model)) if model.holds(need & is_unserved) => (model, false),
                    Answer::Open(_) => {
                        return Err(Stop::undecided("a move that keeps the claim always exists"));
                    }
                };
                if self.witnesses.len() > own.moves.len() + tuning::MAX_WITNESSES {
                    return Err(Stop::open(
                        "no formula was found for the move that keeps the claim",
                        "Write a `claim` in which that move, or the position after it, appears as a term.",
                    ));
                }
                if !self.learn(decider, &model)? {
                    return if is_exact {
                        Ok(Some(model))
                    } else {
                        Err(Stop::undecided("a move that keeps the claim always exists"))
                    };
                }
            }
        }
        Ok(None)
    }

    /// Adds a formula that gives a good move in `model`. `false` if there is no good move.
    fn learn(&mut self, decider: &mut Decider, model: &Model) -> Stepped<bool> {
        self.add_example(model.clone());
        let is_open: Vec<_> = self
            .examples
            .iter()
            .map(|example| !self.witnesses.iter().any(|witness| example.holds(witness.good)))
            .collect();
        let mut best: Option<(usize, Suggestion)> = None;
        for is_thorough in [false, true] {
            // A formula that fits other examples too is good enough.
            if best.as_ref().is_some_and(|best| best.1.score.1 > 2) {
                break;
            }
            for (nth, opening) in self
                .openings
                .iter_mut()
                .enumerate()
                .filter(|opening| opening.1.finder.has_one_binder())
            {
                decider.check_time()?;
                let found = opening.finder.suggest(&is_open, is_thorough);
                if let Some(found) = found
                    .filter(|found| best.as_ref().is_none_or(|best| found.score > best.1.score))
                {
                    best = Some((nth, found));
                }
            }
        }
        if best.as_ref().is_none_or(|best| best.1.score.1 == 1) {
            best = self.by_solver(decider, model, &is_open)?.or(best);
        }
        let Some((nth, Suggestion { terms, .. })) = best else { return Ok(false) };
        let Opening { base, binders, .. } = &self.openings[nth];
        self.witnesses.push(
            base.with(&binders.iter().map(|binder| binder.variable).zip(terms).collect::<Vec<_>>()),
        );
        Ok(true)
    }

    /// Has the solver find a good move in `model`, and gives a formula for it.
    fn by_solver(
        &mut self,
        decider: &mut Decider,
        model: &Model,
        is_open: &[bool],
    ) -> Stepped<Option<(usize, Suggestion)>> {
        let mut is_undecided = false;
        for (nth, Opening { base, binders, finder }) in self.openings.iter_mut().enumerate() {
            let variables: Vec<_> = binders.iter().map(|binder| binder.variable).collect();
            let known = model.values.iter().filter(|known| !variables.contains(known.0));
            let good = base.good.substitute(
                &known.map(|(&term, &value)| (term, Term::int(value))).collect::<Vec<_>>(),
            );
            let mark = decider.settled.len();
            let answer = decider.decide(good, &variables, Effort::Full)?;
            decider.settled.truncate(mark);
            match answer {
                Answer::Never => {}
                Answer::Open(_) => is_undecided = true,
                Answer::Example(found) => {
                    let values: Vec<_> = variables
                        .iter()
                        .map(|&variable| found.value(variable).unwrap_or(0))
                        .collect();
                    if model.with(variables.iter().copied().zip(values.clone())).holds(base.good) {
                        return Ok(Some((nth, finder.generalise(&values, is_open))));
                    }
                    is_undecided = true;
                }
            }
        }
        if is_undecided {
            Err(Stop::undecided("a move that keeps the claim always exists"))
        } else {
            Ok(None)
        }
    }

    /// Few witnesses that together serve every example, most useful first.
    pub(crate) fn useful_witnesses(&self) -> Vec<&Witness> {
        let (mut left, mut chosen): (Vec<_>, _) = (self.examples.iter().collect(), Vec::new());
        loop {
            let serves = |witness: &&Witness| {
                left.iter().filter(|example| example.holds(witness.good)).count()
            };
            let Some(best) =
                self.witnesses.iter().rev().max_by_key(serves).filter(|best| serves(best) > 0)
            else {
                // Without a formula to find, no example was sought for what the samples missed.
                let is_missing = |witness: &&Witness| {
                    witness.values.is_empty()
                        && !chosen.iter().any(|known: &&Witness| known.good == witness.good)
                };
                let missing: Vec<_> = self.witnesses.iter().filter(is_missing).collect();
                return [chosen, missing].concat();
            };
            left.retain(|example| !example.holds(best.good));
            chosen.push(best);
        }
    }
}

impl Witness {
    fn with(&self, values: &[(Term, Term)]) -> Self {
        Self {
            step: self.step,
            values: [&self.values[..], values].concat(),
            good: self.good.substitute(values),
        }
    }
}
