//! Whether a term has the same value for every order of a list. Such a term can be applied to a
//! list that the rules have sorted, although the translation does not know where each element went.

use boyi_term::{Column, Fold, Node, Term, subterms};

/// A list, as its elements and its length.
#[derive(Clone, Copy)]
pub(crate) struct List {
    pub(crate) column: Column,
    pub(crate) length: Term,
}

impl List {
    /// `true` only if `term` reads this list by folds over all its elements, or over all its pairs.
    pub(crate) fn is_symmetric_in(self, term: Term) -> bool {
        let parts = subterms(&[term], |part| part.as_fold().is_none());
        parts.into_iter().all(|part| match *part.node() {
            Node::At(column, _) => column != self.column,
            Node::Fold(ref fold) if part.symbols().contains(&self.column.0) => {
                self.is_symmetric_fold(fold)
            }
            _ => true,
        })
    }

    fn is_symmetric_fold(self, fold: &Fold) -> bool {
        if (fold.from, fold.to) != (Term::int(0), self.length) || !fold.holes.is_empty() {
            return false;
        }
        let (i, x) = (Term::variable("i"), Term::variable("x"));
        let body = fold.element(i).replace(Term::at(self.column, i), x);
        if !body.mentions(i) {
            return self.is_symmetric_in(body);
        }
        let Some(inner) =
            body.as_fold().filter(|inner| inner.op == fold.op && inner.holes.is_empty())
        else {
            return false;
        };
        let meets_each_pair_once =
            [(Term::int(0), i), (i + 1, self.length)].contains(&(inner.from, inner.to));
        let (j, y) = (Term::variable("j"), Term::variable("y"));
        let pair = inner.element(j).replace(Term::at(self.column, j), y);
        let is_mutual = pair.substitute(&[(x, y), (y, x)]) == pair;
        let is_of_twins =
            pair.replace(x.equals(y), Term::truth(false)) == Term::int(fold.op.identity());
        meets_each_pair_once
            && !pair.mentions_any(&[i, j])
            && (is_mutual || is_of_twins)
            && self.is_symmetric_in(pair)
    }
}
