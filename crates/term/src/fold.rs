//! Sums, xors and maxima over a range whose length is not known.

use crate::{Fold, FoldOp, Node, Term, subterms};

impl FoldOp {
    /// `a + b`, `a ^ b` or `max(a, b)`, according to the operation.
    pub fn combine(self, a: Term, b: Term) -> Term {
        match self {
            Self::Sum => a + b,
            Self::Xor => a ^ b,
            Self::Max => a.greatest(b),
        }
    }
}

impl Fold {
    /// The condition that `index` is in the fold's range, and is not one of the indices left out.
    pub fn covers(&self, index: Term) -> Term {
        index.within(self.from, self.to) & Term::all(self.holes.iter().map(|&h| index.differs(h)))
    }

    /// The body at `index`.
    pub fn element(&self, index: Term) -> Term {
        self.body.with_indices(&|level| if level == 0 { index } else { Term::index_at(level - 1) })
    }

    /// The same fold, with `index` left out.
    pub fn without(&self, index: Term) -> Self {
        let mut rest = self.clone();
        if let Err(place) = rest.holes.binary_search(&index) {
            rest.holes.insert(place, index);
        }
        rest
    }

    /// The element at `index`, or the identity if the fold does not cover that index. Combined with
    /// [`without(index)`](Self::without), it gives the whole fold.
    pub fn share(&self, index: Term) -> Term {
        self.covers(index).if_else(self.element(index), self.op.identity())
    }

    /// How many indices it runs over.
    pub fn size(&self) -> Term {
        let mut wider = Self { holes: Vec::new(), ..self.clone() };
        let mut size = (self.to - self.from).greatest(0);
        for &hole in &self.holes {
            size = size - wider.covers(hole).count();
            wider.holes.push(hole);
        }
        size
    }

    /// The fold as a term. If the body tests for one index, that element is split off: the sum of
    /// `y if i == k else a[i]` becomes the sum of `a[i]` for `i != k`, plus `y` if `k` is in range.
    /// So the sums of a list before and after one number changes can share a term, which cancels.
    pub fn term(mut self) -> Term {
        self.holes.sort_unstable();
        self.holes.dedup();
        match self.body.constant() {
            Some(value) if value == self.op.identity() => return self.body,
            Some(value) if self.op == FoldOp::Sum => return self.size() * value,
            _ => {}
        }
        let Some((test, index)) = singled_out(self.body) else {
            return Term::of(Node::Fold(self));
        };
        let body = self.body.replace(test, Term::truth(false));
        self.op.combine(self.share(index), Self { body, ..self.without(index) }.term())
    }
}

/// Finds a test `Index == t` in `body`, where `t` does not depend on any fold's index. Returns the
/// test and `t`.
fn singled_out(body: Term) -> Option<(Term, Term)> {
    // Do not look into inner folds, where `Index` means their own index.
    let is_open = |term: Term| term.has_index() && !matches!(term.node(), Node::Fold(_));
    subterms(&[body], is_open).into_iter().filter(|t| t.has_index()).find_map(|test| {
        let Node::IsZero(difference) = *test.node() else { return None };
        let index = Term::index();
        [index - difference, index + difference]
            .into_iter()
            .find(|t| !t.has_index())
            .map(|t| (test, t))
    })
}

impl Term {
    /// The fold, if it is one.
    pub fn as_fold(self) -> Option<Fold> {
        match self.node() {
            Node::Fold(fold) => Some(fold.clone()),
            _ => None,
        }
    }

    /// Every fold in it.
    pub fn folds(self) -> Vec<Fold> {
        self.parts().into_iter().filter_map(Self::as_fold).collect()
    }
}
