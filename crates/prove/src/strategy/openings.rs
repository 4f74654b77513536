//! Candidates for a good move. Each is a move of the rules whose list indices are set to elements
//! that must exist, such as a largest one (see [`Pick`]). Its other loop variables get formulas.

use std::collections::BTreeSet;

use boyi_term::{FoldOp, Model, Node, Term};

use super::finder::{Finder, Suggestion};
use crate::game::TermKind;
use crate::position::choices;
use crate::solver::{Decider, Decision, Effort, Pick, closed_folds, gap_pick, picks, step_pick};
use crate::stop::Stepped;
use crate::translate::Binder;

/// The most ways tried to set the list indices of one move to special elements, such as a largest
/// one (see [`Pick`]).
const MAX_PLACINGS: usize = 64;

/// A formula for a move, such as "take `k = n % 4`": the move of the rules numbered `step`, with a
/// term in `values` for each of its loop variables.
#[derive(Clone)]
pub(crate) struct Witness {
    pub(crate) step: usize,
    pub(crate) values: Vec<(Term, Term)>,
    /// The condition that the move is allowed, and achieves the claimed value.
    pub(crate) good: Term,
}

/// An incomplete formula for a move: some of its loop variables still need a term, which `finder`
/// looks for.
pub(super) struct Opening {
    pub(super) base: Witness,
    pub(super) finder: Finder,
}

impl Witness {
    fn with(&self, values: &[(Term, Term)]) -> Self {
        Self {
            step: self.step,
            values: [&self.values[..], values].concat(),
            good: self.good.substitute(values),
        }
    }

    /// Those of the move's loop variables, `binders`, that have no term yet.
    pub(super) fn open_binders(&self, binders: &[Binder]) -> Vec<Binder> {
        let chosen = |end: Term| end.substitute(&self.values);
        let left = binders.iter().filter(|own| self.values.iter().all(|set| set.0 != own.variable));
        left.map(|own| Binder { from: chosen(own.from), to: chosen(own.to), ..*own }).collect()
    }
}

/// The list elements that a winning move is likely to change, such as a largest one, or one with
/// the top bit of a xor in `claim`.
pub(super) fn picks_for(kind: &TermKind, claim: Term, is_of_symbols: bool) -> Vec<Pick> {
    let mut folds = closed_folds(claim);
    for sign in [1, -1] {
        let extremes =
            kind.list_folds(FoldOp::Max, |x| x * sign).into_iter().filter_map(Term::as_fold);
        folds.extend(Vec::from_iter(extremes.filter(|extreme| !folds.contains(extreme))));
    }
    let mut all = Vec::from_iter(folds.iter().flat_map(picks));
    let rules_look_around = kind.move_terms().iter().any(|term| !term.folds().is_empty());
    let elements_read = |guard: Term| {
        guard.parts().iter().filter(|part| matches!(part.node(), Node::At(..))).count()
    };
    let rules_compare_elements = kind.moves.iter().any(|step| elements_read(step.guard) > 1);
    for &(column, length) in &kind.variables.lists {
        let length = length.greatest(0);
        all.extend(rules_compare_elements.then(|| step_pick(column, length)));
        if rules_look_around && !is_of_symbols {
            all.extend([1, -1].map(|sign| gap_pick(column, length, sign)));
        }
    }
    all
}

/// Copies of the move `bare`, one for each way to set its list indices to the elements in `picks`,
/// such as "the move on a largest pile". `bare` itself comes last.
pub(super) fn placings(bare: Witness, binders: &[Binder], picks: &[Pick]) -> Vec<Witness> {
    let indices = bare.good.parts().into_iter().flat_map(|part| match *part.node() {
        Node::At(_, index) => vec![index],
        Node::Fold(ref fold) => [&fold.holes[..], &[fold.from, fold.to - 1]].concat(),
        _ => Vec::new(),
    });
    let (indices, mut all) = (Vec::from_iter(indices), vec![bare.clone()]);
    for binder in binders {
        let offset = |&index: &Term| (index - binder.variable).constant();
        let offsets = BTreeSet::from_iter(indices.iter().filter_map(offset));
        let places =
            picks.iter().flat_map(|pick| offsets.iter().map(|&offset| pick.index - offset));
        let placed = |base: &Witness| {
            Vec::from_iter(places.clone().map(|place| base.with(&[(binder.variable, place)])))
        };
        // Also keep the copies in which this loop variable is not set, since it may need a formula:
        // for example, the index of a second coin to turn.
        all = all.iter().flat_map(placed).chain(all.iter().cloned()).take(MAX_PLACINGS).collect();
    }
    all.retain(|placed| !placed.values.is_empty());
    all.into_iter().chain([bare]).filter(|base| !base.good.is_false()).collect()
}

/// Whether some values of a move's remaining loop variables make it achieve the claim at one
/// position.
pub(super) enum Choice {
    /// The move achieves the claim with these values of its loop variables.
    Good(Vec<i128>),
    NoneIsGood,
    Undecided,
}

impl Opening {
    fn variables(&self) -> Vec<Term> {
        self.finder.binders.iter().map(|binder| binder.variable).collect()
    }

    pub(super) fn completed(&self, suggestion: Suggestion) -> Witness {
        self.base.with(&Vec::from_iter(self.variables().into_iter().zip(suggestion.terms)))
    }

    /// Looks for values of the remaining loop variables that make the move achieve the claim at the
    /// position `model`: by trying all if they are few, and else with the SMT solver.
    pub(super) fn good_values(&self, decider: &mut Decider, model: &Model) -> Stepped<Choice> {
        let (variables, good) = (self.variables(), self.base.good);
        let values_in =
            |found: &Model| Vec::from_iter(variables.iter().map(|&x| found.value(x).unwrap_or(0)));
        if let Some(listed) = choices(&self.finder.binders, good, model) {
            return Ok(listed
                .first()
                .map_or(Choice::NoneIsGood, |found| Choice::Good(values_in(found))));
        }
        let question = good.rewrite(&mut |part| {
            let is_known = part.is_unknown() && !part.has_index() && !part.mentions_any(&variables);
            is_known.then(|| model.value(part)).flatten().map(Term::int)
        });
        let answer = decider.aside(|own| own.decide(question, &variables, Effort::Full))?;
        Ok(match answer {
            Decision::Never => Choice::NoneIsGood,
            Decision::Example(found) => {
                let values = values_in(&found);
                let is_good = model.with(variables.iter().copied().zip(values.clone())).holds(good);
                if is_good { Choice::Good(values) } else { Choice::Undecided }
            }
            Decision::Open(_) => Choice::Undecided,
        })
    }
}
