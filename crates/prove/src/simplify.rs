//! Simpler forms of a term that equal it wherever some condition is known to hold. They make two
//! folds the same term, which an SMT solver could not show to be equal.

use boyi_term::{Fold, FoldOp, Node, Ranges, Term};

use crate::solver::{closed_folds, has_inner_fold};

/// `term` without the tests that `known` decides for every element of a list. Where no pile is
/// empty, `sum(x for x in a if x > 0)` is `sum(a)`.
pub(crate) fn unfiltered(term: Term, known: Term) -> Term {
    let (mut ranges, mut maxima) = (Ranges::implied_by(known), closed_folds(known));
    maxima.retain(|fold| fold.op == FoldOp::Max && fold.holes.is_empty());
    term.rewrite(&mut |part| {
        // In an inner fold, the index would mean another element.
        let fold = part.as_fold().filter(|fold| !has_inner_fold(fold))?;
        let alike = maxima.iter().filter(|own| (own.from, own.to) == (fold.from, fold.to));
        let bound = |own: &Fold| Some(own.body.at_most(ranges.of(own.clone().term()).greatest()?));
        let mut element = Ranges::implied_by(Term::all(alike.filter_map(bound)));
        let body = fold.body.rewrite(&mut |test| match *test.node() {
            _ if !test.has_index() => Some(test),
            Node::IsZero(x) if !element.of(x).contains(0) => Some(Term::truth(false)),
            Node::AtMostZero(_) if element.refutes(test) => Some(Term::truth(false)),
            Node::AtMostZero(_) if element.refutes(!test) => Some(Term::truth(true)),
            _ => None,
        });
        Some(Fold { body, ..fold }.term())
    })
}

/// `term` with `x` for `max(x, 0)` wherever `known` implies `x >= 0`. The guess's `range(n)` and
/// the claim's `range(len(a))` then become the same range.
pub(crate) fn unclamped(term: Term, known: Term) -> Term {
    let mut ranges = Ranges::implied_by(known);
    let numbers = term.symbols().into_iter().filter(|&x| ranges.of(x).lo >= 0);
    term.substitute(&Vec::from_iter(numbers.map(|x| (x.greatest(0), x))))
}
