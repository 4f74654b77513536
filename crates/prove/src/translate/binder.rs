//! The variable of a loop of unknown length, and the folds over its range.

use boyi_term::{Fold, FoldOp, Node, Term};

/// A loop variable, as in `for variable in range(from, to)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Binder {
    pub(crate) variable: Term,
    pub(crate) from: Term,
    pub(crate) to: Term,
    /// Whether `from <= to` is known, so that the range has exactly `to - from` values. It may rest
    /// on a recorded `Fault` being ruled out.
    pub(crate) is_proper: bool,
}

impl Binder {
    pub(crate) fn new(name: &str, from: Term, to: Term) -> Self {
        Self { variable: Term::variable(name), from, to, is_proper: from.at_most(to).is_true() }
    }

    /// The loop variable of `for i in range(length)`. `length` must not be negative.
    pub(crate) fn over_indices(length: Term) -> Self {
        Self { is_proper: true, ..Self::new("i", Term::int(0), length) }
    }

    pub(crate) fn range(&self) -> Term {
        self.variable.within(self.from, self.to)
    }

    /// The condition that each of the loop variables `binders` is in its range.
    pub(crate) fn ranges(binders: &[Self]) -> Term {
        Term::all(binders.iter().map(Self::range))
    }

    pub(crate) fn count(&self) -> Term {
        if self.is_proper { self.to - self.from } else { (self.to - self.from).greatest(0) }
    }

    /// The sum, xor or maximum of `body` over all values of the nested loop variables `binders`
    /// that satisfy `guard`.
    pub(crate) fn fold(binders: &[Self], guard: Term, op: FoldOp, body: Term) -> Term {
        let body = guard.if_else(body, op.identity());
        binders.iter().rev().fold(body, |body, binder| match op {
            // As in `Sum([x] * k)`: equal values cancel in pairs.
            FoldOp::Xor if !body.mentions(binder.variable) => {
                binder.count().remainder(2).equals(1).if_else(body, 0)
            }
            _ => binder.as_fold(op, body).term(),
        })
    }

    /// Counts the values of the nested loop variables `binders` that satisfy `test`.
    pub(crate) fn tally(binders: &[Self], test: Term) -> Term {
        Self::fold(binders, test, FoldOp::Sum, Term::int(1))
    }

    /// The first value of this loop variable for which `test` holds, or `to` if there is none.
    pub(crate) fn first(self, test: Term) -> Term {
        -Self::fold(&[self], test, FoldOp::Max, -self.variable).greatest(-self.to)
    }

    /// The last value of this loop variable for which `test` holds, or `from - 1` if there is none.
    pub(crate) fn last(self, test: Term) -> Term {
        Self::fold(&[self], test, FoldOp::Max, self.variable).greatest(self.from - 1)
    }

    pub(super) fn as_fold(&self, op: FoldOp, body: Term) -> Fold {
        let (binder, body) = self.by_places(op, body).unwrap_or((*self, body));
        let body = body.replace(binder.variable, Term::index());
        Fold { op, from: binder.from, to: binder.to, holes: Vec::new(), body }
    }

    /// Rewrites a fold that reads `a[2 * k]` as a fold over every index, which skips the odd ones;
    /// and likewise for other steps. Only in that form can the element that a move changes be taken
    /// out of the fold.
    fn by_places(&self, op: FoldOp, body: Term) -> Option<(Self, Term)> {
        let (place, step) = body.parts().into_iter().find_map(|part| {
            let Node::At(_, place) = *part.node() else { return None };
            let step = place.linear().1.into_iter().find(|part| part.0 == self.variable)?.1;
            (step.abs() > 1 && !place.has_index()).then_some((place, step))
        })?;
        let origin =
            Some(place - self.variable * step).filter(|origin| !origin.mentions(self.variable))?;
        let [first, last] = [self.from, self.to - 1].map(|k| origin + k * step);
        let (low, high) = if step > 0 { (first, last) } else { (last, first) };
        let binder = Self::new("i", low, high + 1);
        let is_on_step = (binder.variable - origin).remainder(step.abs()).equals(0);
        let body = body.rewrite(&mut |part| match *part.node() {
            Node::Linear(..) => {
                let factor = part.linear().1.into_iter().find(|own| own.0 == self.variable)?.1;
                let rest = part - self.variable * factor;
                (factor % step == 0 && !rest.mentions(self.variable))
                    .then(|| rest + (binder.variable - origin) * (factor / step))
            }
            _ => None,
        });
        (!body.mentions(self.variable)).then(|| (binder, is_on_step.if_else(body, op.identity())))
    }
}
