//! *Picks*: list elements that are sure to exist, such as one that equals the maximum. They give
//! lemmas about the value of a fold, and they are where a winning move is looked for.

use boyi_term::{Column, Fold, FoldOp, Interval, NO_MAXIMUM, Term};

use crate::translate::Binder;

/// A list index that is known to exist, such as that of a largest element. `index` is a fresh
/// variable. Whenever `premise` holds, some value of `index` satisfies `property`.
#[derive(Clone)]
pub(crate) struct Pick {
    pub(crate) index: Term,
    pub(crate) premise: Term,
    pub(crate) property: Term,
    /// `property` without the bounds on the index, for the written proof.
    pub(crate) meaning: Term,
    /// `meaning` in words, for where that formula is too long to print.
    pub(crate) gist: &'static str,
}

impl Pick {
    fn of(fold: &Fold, premise: Term, property: impl Fn(Term) -> Term) -> Self {
        let index = Term::variable("i");
        let meaning = property(index);
        Self {
            index,
            premise,
            property: fold.covers(index) & meaning,
            meaning,
            gist: "is a place that counts in the claim",
        }
    }

    pub(crate) fn lemma(&self) -> Term {
        self.premise.implies(self.property)
    }
}

pub(crate) fn has_inner_fold(fold: &Fold) -> bool {
    fold.body.parts().iter().any(|part| part.has_index() && part.as_fold().is_some())
}

/// The folds in `term` that do not depend on the index of an enclosing fold.
pub(crate) fn closed_folds(term: Term) -> Vec<Fold> {
    term.parts().into_iter().filter(|part| !part.has_index()).filter_map(Term::as_fold).collect()
}

/// Elements that must exist for `fold` to have its value: one that equals the maximum, or one with
/// the sign of the total.
pub(super) fn explaining(fold: &Fold) -> Vec<Pick> {
    let total = fold.clone().term();
    let mut picks = match fold.op {
        FoldOp::Max => {
            vec![Pick::of(fold, total.above(NO_MAXIMUM), |i| fold.element(i).equals(total))]
        }
        FoldOp::Sum | FoldOp::Xor => {
            let is_above = |x: Term| if fold.op == FoldOp::Sum { x.above(0) } else { x.differs(0) };
            vec![
                Pick::of(fold, is_above(total), |i| is_above(fold.element(i))),
                Pick::of(fold, total.below(0), |i| fold.element(i).below(0)),
            ]
        }
    };
    picks.retain(|pick| !pick.premise.is_false());
    picks
}

/// The elements of `fold` that a winning move is likely to change.
pub(crate) fn picks(fold: &Fold) -> Vec<Pick> {
    let (total, is_odd) = (fold.clone().term(), |x: Term| x.remainder(2).equals(1));
    let mut picks = Vec::new();
    if fold.op == FoldOp::Xor {
        // As in Nim: some element has the top bit of the xor, and is therefore greater than the xor
        // of all the others.
        let pick =
            Pick::of(fold, total.above(0), |i| fold.without(i).term().below(fold.element(i)));
        picks.push(Pick { gist: "has the top bit of the xor", ..pick });
        // An even number of equal elements has the xor 0. So if the length is even and the xor is
        // not 0, some element differs from the xor, and removing it leaves a xor other than 0.
        let premise = total.differs(0) & !is_odd(fold.size());
        picks.push(Pick::of(fold, premise, |i| fold.without(i).term().differs(0)));
    } else {
        picks.extend(explaining(fold));
    }
    if fold.op == FoldOp::Sum && fold.body.bounds().hi > 1 && !has_inner_fold(fold) {
        picks.push(Pick::of(fold, is_odd(total), |i| is_odd(fold.element(i))));
    }
    if fold.op == FoldOp::Sum
        && fold.body.bounds() == Interval::between(0, 1)
        && !has_inner_fold(fold)
    {
        let pick = Pick::of(fold, total.below(fold.size()), |i| fold.element(i).equals(0));
        picks.push(Pick { gist: "is a place that does not count in the claim", ..pick });
    }
    picks
}

/// An element of a list that differs from the one before it. There is one unless all are equal.
pub(crate) fn step_pick(column: Column, length: Term) -> Pick {
    let (at, all) = (|i| Term::at(column, i), Binder::over_indices(length));
    let is_other = at(all.variable).differs(at(Term::int(0)));
    let is_mixed = Binder::tally(&[all], is_other).above(0);
    let index = Term::variable("i");
    let meaning = at(index).differs(at(index - 1));
    Pick {
        index,
        premise: is_mixed,
        property: index.within(1, length) & meaning,
        meaning,
        gist: "begins a new run",
    }
}

/// An element `x` of a list of different numbers, other than the least, such that `x - 1` is not in
/// the list. With a `sign` of -1 it is one other than the greatest, and `x + 1` is missing.
///
/// If there is no such element, the `n` numbers are consecutive, and their sum is that of an
/// arithmetic series. So the premise for its existence is that the sum is any other.
pub(crate) fn gap_pick(column: Column, length: Term, sign: i128) -> Pick {
    let at = |i| Term::at(column, i) * sign;
    let all = Binder::over_indices(length);
    let (earlier, always) = (Binder::new("j", Term::int(0), all.variable), Term::truth(true));
    let twins = Binder::tally(&[all, earlier], at(all.variable).equals(at(earlier.variable)));
    let least = -Binder::fold(&[all], always, FoldOp::Max, -at(all.variable));
    let sum = Binder::fold(&[all], always, FoldOp::Sum, Term::at(column, all.variable)) * sign;
    let is_run = (sum * 2).equals(length * least * 2 + length * length - length);
    let index = Term::variable("i");
    let is_free = Binder::tally(&[all], at(all.variable).equals(at(index) - 1)).at_most(0);
    let meaning = at(index).above(least) & is_free;
    // `least` is computed through a maximum, which is cut off at `NO_MAXIMUM`. Exclude that case.
    let premise = twins.at_most(0) & least.below(-NO_MAXIMUM) & !is_run;
    Pick {
        index,
        premise,
        property: index.within(0, length) & meaning,
        meaning,
        gist: "is next to a gap",
    }
}
