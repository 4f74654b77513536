//! Keeps the *witnesses*, formulas for a move that achieves the claim, such as "take `n % 4`", and
//! learns more from a position at which none works. Nothing here is trusted: a witness only says
//! where the SMT solver is to look.

use boyi_cases::Dice;
use boyi_term::{Fold, Model, Node, Term, subterms};

use super::finder::{Finder, Needs, Score};
use super::openings::{Choice, Opening, Witness, picks_for, placings};
use crate::game::TermKind;
use crate::obligations::Obligations;
use crate::solver::{Decider, Pick, closed_folds};
use crate::stop::{Stepped, Stop};

/// The most sample positions that a formula is scored on.
const MAX_EXAMPLES: usize = 60;

pub(crate) struct Witnesses {
    pub(crate) picks: Vec<Pick>,
    /// The formulas for moves that are in use: each query includes them.
    pub(crate) adopted: Vec<Witness>,
    /// Formulas for moves that are left out of queries until some example position needs them.
    spare: Vec<Witness>,
    /// Formulas for moves whose part of the proof is done. They are kept for the written argument.
    retired: Vec<Witness>,
    openings: Vec<Opening>,
    /// The condition on the positions for which a good move is now being sought.
    need: Term,
    /// Positions that need a good move.
    pub(crate) examples: Vec<Model>,
}

impl Witnesses {
    pub(super) fn new(
        kind: &TermKind,
        claim: Term,
        obligations: &Obligations,
        samples: &[Model],
    ) -> Self {
        // Letters and 0/1 flags are not quantities, so formulas for a move are not built from them.
        let lists = samples.iter().flat_map(|sample| {
            kind.variables.lists.iter().filter_map(|list| sample.lists.get(&list.0))
        });
        let elements = Vec::from_iter(lists.flatten().copied());
        let is_of_flags = elements.contains(&1) && elements.iter().all(|x| (0..=1).contains(x));
        let is_of_symbols = kind.shape.is_of_letters() || is_of_flags;
        let mut all = Self {
            picks: picks_for(kind, claim, is_of_symbols),
            adopted: Vec::new(),
            spare: Vec::new(),
            retired: Vec::new(),
            openings: Vec::new(),
            need: Term::truth(true),
            examples: Vec::new(),
        };
        let leading = [obligations.target.as_slice(), &kind.variables.numbers].concat();
        let parts = subterms(&[&obligations.good[..], &[claim]].concat(), |_| is_of_symbols);
        let letters =
            Vec::from_iter(parts.into_iter().filter(|part| matches!(part.node(), Node::At(..))));
        let picked =
            Vec::from_iter(letters.into_iter().chain(all.picks.iter().map(|pick| pick.index)));
        for (step, (made, &good)) in kind.moves.iter().zip(&obligations.good).enumerate() {
            let bare = Witness { step, values: Vec::new(), good };
            for base in placings(bare, &made.binders, &all.picks) {
                let left = base.open_binders(&made.binders);
                if made.binders.is_empty() {
                    all.adopted.push(base);
                } else if left.is_empty() {
                    all.spare.push(base);
                } else {
                    let used = all.picks.iter().filter(|pick| base.good.mentions(pick.index));
                    let totals = used.flat_map(|pick| closed_folds(pick.meaning)).map(Fold::term);
                    let leading = [&leading[..], &Vec::from_iter(totals)].concat();
                    let finder = Finder::new(left, base.good, claim, &leading, &picked);
                    all.openings.push(Opening { base, finder });
                }
            }
        }
        let mut dice = Dice::seeded(3, 0);
        for sample in samples.iter().step_by(samples.len().div_ceil(MAX_EXAMPLES).max(1)) {
            let mut model = sample.clone();
            if let (Some(target), Some(grundy)) = (obligations.target, model.value(claim)) {
                model.values.insert(target, dice.between(0, grundy.saturating_sub(1)));
            }
            if obligations.needs.iter().any(|&need| model.value(need) != Some(0)) {
                all.examples.push(all.with_picks(model));
            }
        }
        all
    }

    /// Adds to `model` an index for each [`Pick`] that it lacks, such as the index of a largest
    /// element. It is the first that fits, or -1 if the pick's premise is false there.
    pub(super) fn with_picks(&self, mut model: Model) -> Model {
        let longest = model.lists.values().map(Vec::len).max().unwrap_or(0) as i128;
        for pick in &self.picks {
            if !model.values.contains_key(&pick.index) {
                let lemma = pick.lemma();
                let fitting =
                    (-1..longest).find(|&index| model.with([(pick.index, index)]).holds(lemma));
                model.values.insert(pick.index, fitting.unwrap_or(-1));
            }
        }
        model
    }

    /// The condition that none of the formulas in `adopted` gives a good move, together with the
    /// lemmas that define the indices they use, such as "`a[i]` is the maximum".
    pub(super) fn all_fail(&self) -> Term {
        let none_is_good = Term::all(self.adopted.iter().map(|witness| !witness.good));
        let symbols = none_is_good.symbols();
        let used = self.picks.iter().filter(|pick| symbols.contains(&pick.index));
        none_is_good & Term::all(used.map(Pick::lemma))
    }

    /// What to add to a query so that [`learn`](Self::learn) can use the SMT solver's answer, which
    /// has no whole lists: the lemma of each [`Pick`], and the terms whose values are needed.
    pub(super) fn material(&self) -> (Term, Vec<Term>) {
        let atoms = self.openings.iter().flat_map(|opening| opening.finder.atoms.clone());
        (Term::all(self.picks.iter().map(Pick::lemma)), atoms.collect())
    }

    /// Puts all the `spare` formulas into use. Returns `false` if there were none.
    pub(super) fn adopt_spare(&mut self) -> bool {
        let is_any = !self.spare.is_empty();
        self.adopted.append(&mut self.spare);
        is_any
    }

    /// Whether some formula in `adopted` gives a good move at the position `example`, or
    /// `self.need` says that it needs none.
    pub(super) fn is_served(&self, example: &Model) -> bool {
        let mut evaluator = example.evaluator();
        evaluator.value(self.need) == Some(0)
            || self.adopted.iter().any(|witness| evaluator.holds(witness.good))
    }

    /// Starts looking for good moves at the positions where `need` holds. Each formula for a move
    /// makes a query about lists much larger, so the earlier ones move to `spare`, and come back
    /// only if an example position needs them.
    pub(super) fn turn_to(&mut self, need: Term) {
        let (plain, found): (Vec<_>, Vec<_>) =
            self.adopted.drain(..).partition(|witness| witness.values.is_empty());
        self.spare.extend(found.clone());
        self.retired.extend(found);
        self.adopted = plain;
        self.need = need;
        self.cover_examples();
    }

    /// The formulas in use that move on a single [`Pick`], such as a largest pile, and are good at
    /// every example position where that pick's premise holds. Returns the `good` condition and the
    /// pick of each.
    pub(super) fn self_sufficient(&self) -> Vec<(Term, Pick)> {
        let with_pick = |witness: &Witness| {
            let symbols = witness.good.symbols();
            let mut used = self.picks.iter().filter(|pick| symbols.contains(&pick.index));
            let (Some(pick), None) = (used.next(), used.next()) else { return None };
            let is_missed = self.need & pick.premise & !witness.good;
            let is_enough = !self.examples.iter().any(|example| example.holds(is_missed));
            is_enough.then(|| (witness.good, pick.clone()))
        };
        self.adopted.iter().filter_map(with_pick).collect()
    }

    /// Records that the formula whose condition is `good` is proved to give a good move wherever
    /// `premise` holds. Later queries leave out both that formula and those positions.
    pub(super) fn retire(&mut self, good: Term, premise: Term) {
        self.need = self.need & !premise;
        self.retired.extend(self.adopted.extract_if(.., |witness| witness.good == good));
    }

    /// Keeps queries small: moves a formula from `adopted` to `spare` unless some example position
    /// has no other good move. Moves without loop variables are always kept.
    pub(super) fn prune(&mut self) {
        let mut nth = 0;
        while nth < self.adopted.len() {
            let witness = self.adopted.remove(nth);
            let needs_it =
                |example: &Model| example.holds(witness.good) && !self.is_served(example);
            let is_needed = witness.values.is_empty() || self.examples.iter().any(needs_it);
            if is_needed {
                self.adopted.insert(nth, witness);
                nth += 1;
            } else {
                self.spare.push(witness);
            }
        }
    }

    /// Greedily moves formulas from `spare` to `adopted`, as long as one gives a good move at an
    /// example position that has none. It makes no query.
    fn cover_examples(&mut self) {
        loop {
            let open =
                Vec::from_iter(self.examples.iter().filter(|example| !self.is_served(example)));
            let served = |witness: &Witness| {
                open.iter().filter(|example| example.holds(witness.good)).count()
            };
            match self.spare.iter().map(served).enumerate().rev().max_by_key(|spare| spare.1) {
                Some((best, 1..)) => self.adopted.push(self.spare.remove(best)),
                _ => return,
            }
        }
    }

    /// Learns a formula for a good move at each example position that has none. Each one saves a
    /// slow query about lists.
    pub(super) fn learn_from_examples(&mut self, decider: &mut Decider) -> Stepped<()> {
        for example in self.examples.clone() {
            if !self.is_served(&example) && !self.learn(decider, &example)? {
                break;
            }
        }
        self.prune();
        Ok(())
    }

    /// Finds a formula that gives a good move at the position `model`, and puts it into use.
    /// Returns `false` if no move is good there.
    pub(super) fn learn(&mut self, decider: &mut Decider, model: &Model) -> Stepped<bool> {
        self.examples.push(self.with_picks(model.clone()));
        let is_open = Vec::from_iter(self.examples.iter().map(|example| !self.is_served(example)));
        let examples =
            Needs { models: &self.examples, is_open: &is_open, focus: self.examples.len() - 1 };
        let mut best = Best::default();
        for spare in
            self.spare.iter().filter(|spare| examples.models[examples.focus].holds(spare.good))
        {
            let served = examples.models.iter().zip(&is_open).filter(|one| one.0.holds(spare.good));
            let score =
                served.fold((0, 0), |(open, all), one| (open + usize::from(*one.1), all + 1));
            best.offer(score, || spare.clone());
        }
        for is_thorough in [false, true] {
            // Stop searching once some formula gives a good move at three or more example
            // positions.
            if best.score.1 > 2 {
                break;
            }
            for opening in &mut self.openings {
                decider.check_time()?;
                if let Some(found) = opening.finder.suggest(examples, is_thorough) {
                    best.offer(found.score, || opening.completed(found));
                }
            }
        }
        let mut is_undecided = false;
        for opening in &mut self.openings {
            if best.score.1 > 1 {
                break;
            }
            match opening.good_values(decider, &examples.models[examples.focus])? {
                Choice::Good(values) => {
                    let found = opening.finder.generalise(examples, &values);
                    best.offer(found.score, || opening.completed(found));
                }
                Choice::NoneIsGood => {}
                Choice::Undecided => is_undecided = true,
            }
        }
        match best.witness {
            Some(witness) => {
                self.spare.retain(|spare| spare.good != witness.good);
                self.adopted.push(witness);
                Ok(true)
            }
            None if is_undecided => Err(Stop::undecided(super::SOME_MOVE)),
            None => Ok(false),
        }
    }

    /// For the written proof: a few formulas that together give a good move at every example
    /// position, most useful first.
    pub(crate) fn useful(&self) -> Vec<&Witness> {
        // With lists, the example positions are too few to show which formulas are needless, so all
        // are kept.
        if !self.picks.is_empty() {
            return self.retired.iter().chain(&self.adopted).collect();
        }
        let (mut left, mut chosen) = (Vec::from_iter(&self.examples), Vec::<&Witness>::new());
        loop {
            let serves = |witness: &&Witness| {
                left.iter().filter(|example| example.holds(witness.good)).count()
            };
            let Some(best) =
                self.adopted.iter().rev().max_by_key(serves).filter(|best| serves(best) > 0)
            else {
                // Moves without loop variables are in use whether or not an example needed them,
                // and the proof may rest on them. Keep them.
                let is_missing = |witness: &&Witness| {
                    witness.values.is_empty()
                        && !chosen.iter().any(|known| known.good == witness.good)
                };
                let missing = Vec::from_iter(self.adopted.iter().filter(is_missing));
                return [chosen, missing].concat();
            };
            left.retain(|example| !example.holds(best.good));
            chosen.push(best);
        }
    }
}

/// The formula for a move with the highest score so far. Of equal scores, the first is kept.
#[derive(Default)]
struct Best {
    score: Score,
    witness: Option<Witness>,
}

impl Best {
    fn offer(&mut self, score: Score, witness: impl FnOnce() -> Witness) {
        if score > self.score {
            *self = Self { score, witness: Some(witness()) };
        }
    }
}
