//! Automata in place of an SMT solver, for the checks that every route shares.

use boyi_automata::{Steps, satisfy};
use boyi_term::{FoldOp, Node, Term, subterms};

use crate::checks::Decide;
use crate::solver::Decision;
use crate::stop::Stepped;

/// The budget, in steps of `boyi_automata`, for deciding whether one condition can hold.
const QUESTION_STEPS: u64 = 600_000_000;

pub(super) struct ByAutomata<'a>(pub(super) &'a Steps<'a>);

impl Decide for ByAutomata<'_> {
    fn can_hold(&mut self, condition: Term, wanted: &[Term]) -> Stepped<Decision> {
        let weaker = at_indices(condition, &indices(condition));
        let Some(mut model) = self.0.within(QUESTION_STEPS, || satisfy(weaker, self.0))? else {
            return Ok(Decision::Never);
        };
        for &unknown in wanted.iter().filter(|term| term.is_unknown()) {
            model.values.entry(unknown).or_insert(0);
        }
        Ok(if model.holds(condition) {
            Decision::Example(model)
        } else {
            Decision::Open(Some(model))
        })
    }
}

/// The indices at which `condition` reads a list, outside folds.
fn indices(condition: Term) -> Vec<Term> {
    let index = |term: Term| if let Node::At(_, index) = *term.node() { Some(index) } else { None };
    subterms(&[condition], |term| !term.is_unknown()).into_iter().filter_map(index).collect()
}

/// Weakens `condition` for automata, which cannot read a whole list: `max(a) <= 9` becomes `a[i] <=
/// 9` for each `i` of `indices`.
pub(crate) fn at_indices(condition: Term, indices: &[Term]) -> Term {
    let weakened = |conjunct: Term| {
        let excess = conjunct.excess()?;
        let as_maximum = |(part, factor): (Term, i128)| {
            Some((
                part,
                factor,
                part.as_fold().filter(|fold| fold.op == FoldOp::Max && factor > 0)?,
            ))
        };
        let (maximum, factor, fold) = excess.linear().1.into_iter().find_map(as_maximum)?;
        let at = |&index: &Term| {
            fold.covers(index)
                .implies((excess + (fold.element(index) - maximum) * factor).at_most(0))
        };
        Some(Term::all(indices.iter().map(at)))
    };
    Term::all(
        condition.conjuncts().into_iter().map(|conjunct| weakened(conjunct).unwrap_or(conjunct)),
    )
}
