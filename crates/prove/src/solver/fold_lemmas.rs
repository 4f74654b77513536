//! What the solver is told about folds and about the elements of lists, which it sees as fresh
//! integers.

use boyi_term::{Fold, FoldOp, NO_MAXIMUM, Node, Term, subterms};

/// A fresh variable for an index that is sure to exist.
#[derive(Clone)]
pub(crate) struct Pick {
    pub(crate) index: Term,
    /// What holds of it. For any values of the other variables, some index makes this true.
    pub(crate) lemma: Term,
    /// Which element it is, for people.
    pub(crate) meaning: String,
}

/// An index of `fold` with `property`, wherever `premise` holds.
fn pick(fold: &Fold, premise: Term, property: impl Fn(Term) -> Term) -> Pick {
    let index = Term::variable("i");
    let property = property(index);
    let lemma = premise.implies(fold.covers(index) & property);
    Pick { index, lemma, meaning: property.to_string() }
}

/// The elements that account for the sign, or for the maximum, of `fold`.
fn explaining(fold: &Fold) -> Vec<Pick> {
    let total = fold.clone().term();
    let mut picks = match fold.op {
        FoldOp::Max => vec![pick(fold, total.above(NO_MAXIMUM), |i| fold.element(i).equals(total))],
        FoldOp::Sum | FoldOp::Xor => {
            let is_above = |x: Term| if fold.op == FoldOp::Sum { x.above(0) } else { x.differs(0) };
            vec![
                pick(fold, is_above(total), |i| is_above(fold.element(i))),
                pick(fold, total.below(0), |i| fold.element(i).below(0)),
            ]
        }
    };
    picks.retain(|pick| !pick.lemma.is_true());
    picks
}

/// The elements of `fold` that a winning move is likely to change.
pub(crate) fn picks(fold: &Fold) -> Vec<Pick> {
    let (total, is_odd) = (fold.clone().term(), |x: Term| x.remainder(2).equals(1));
    let mut picks = Vec::new();
    if fold.op == FoldOp::Xor {
        // Some element has the top bit of the xor, and loses it when the xor is added.
        picks.push(pick(fold, total.above(0), |i| fold.without(i).term().below(fold.element(i))));
    } else {
        picks.extend(explaining(fold));
    }
    if fold.op == FoldOp::Sum && fold.body.bounds().hi > 1 {
        picks.push(pick(fold, is_odd(total), |i| is_odd(fold.element(i))));
    }
    picks
}

/// The lemmas for the folds and the elements in `roots`.
pub(super) fn lemmas(roots: &[Term]) -> Term {
    let mut folds: Vec<_> =
        subterms(roots, |_| true).into_iter().filter_map(Term::as_fold).collect();
    let mut lemmas = Vec::new();
    let mut next = 0;
    while let Some(fold) = folds.get(next).cloned() {
        next += 1;
        for &hole in &fold.holes {
            let mut wider = fold.clone();
            wider.holes.retain(|&other| other != hole);
            let joined = fold.op.combine(wider.share(hole), fold.clone().term());
            lemmas.push(wider.clone().term().equals(joined));
            if !folds.contains(&wider) {
                folds.push(wider);
            }
        }
    }

    let roots = [roots, &lemmas[..]].concat();
    let elements: Vec<_> = (subterms(&roots, |term| term.as_fold().is_none()).into_iter())
        .filter_map(|term| match *term.node() {
            Node::At(column, index) => Some((term, column, index)),
            _ => None,
        })
        .collect();
    for (place, &(a, column, i)) in elements.iter().enumerate() {
        let others = elements[..place].iter().filter(|other| other.1 == column);
        lemmas.extend(others.map(|&(b, _, j)| i.equals(j).implies(a.equals(b))));
    }

    let mut named: Vec<_> = elements.iter().map(|element| element.2).collect();
    named.extend(folds.iter().flat_map(|fold| fold.holes.iter().chain([&fold.from])));
    named.sort_unstable();
    named.dedup();
    // What holds of a fold with holes mostly follows from the whole one, and would be many lemmas.
    let picked: Vec<_> =
        folds.iter().filter(|fold| fold.holes.is_empty()).flat_map(explaining).collect();
    lemmas.extend(picked.iter().map(|pick| pick.lemma));
    for fold in &folds {
        if fold.op == FoldOp::Max || fold.op == FoldOp::Sum && fold.body.bounds().lo >= 0 {
            let (total, picked) =
                (fold.clone().term(), picked.iter().filter(|_| fold.holes.is_empty()));
            let indices = named.iter().copied().chain(picked.map(|pick| pick.index));
            lemmas.extend(indices.map(|i| fold.covers(i).implies(fold.element(i).at_most(total))));
        }
    }
    Term::all(lemmas)
}
