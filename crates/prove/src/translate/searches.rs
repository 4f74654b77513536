//! Looking for things in a sequence of any length: the first or last place that passes a test,
//! and the pairs of its elements.

use boyi_term::{NO_MAXIMUM, Term};

use super::machine::{Machine, Translated};
use super::sequences::NESTED;
use super::{Binder, Piece, PyValue, Seq, SeqKind};

impl Machine<'_> {
    /// Requires the proof to show that the range of `binder` stays within ±2^122. `Binder::first`
    /// and `Binder::last` are wrong beyond that, since they use -2^122 (`NO_MAXIMUM`) for "not
    /// found".
    pub(super) fn limit_range(&mut self, binder: Binder) {
        let is_huge = binder.to.above(-NO_MAXIMUM) | binder.from.at_most(NO_MAXIMUM);
        self.limit(is_huge, "a number beyond 2^122");
    }

    /// The index of the first true element of `tests`, or the length of `tests` if none is true.
    /// With `is_last`, the index of the last true element, or -1.
    pub(super) fn true_place(&mut self, tests: &Seq, is_last: bool) -> Translated<Term> {
        let Some(places) = tests.places() else {
            let binder = Binder::over_indices(tests.length());
            self.limit_range(binder);
            let test = self.truth(&self.element(tests, binder.variable)?)?;
            return Ok(if is_last { binder.last(test) } else { binder.first(test) });
        };
        let mut places = Vec::from_iter(places.into_iter().zip(0..));
        let mut found = Term::int(-1);
        if !is_last {
            places.reverse();
            found = tests.length();
        }
        for ((is_present, test), nth) in places {
            found = (is_present & self.truth(&test)?).if_else(Term::int(nth), found);
        }
        Ok(found)
    }

    /// Whether `seq` has an element, and the first one.
    pub(super) fn first_element(&mut self, seq: &Seq) -> Translated<(Term, PyValue)> {
        let (mut is_found, mut first) = (Term::truth(false), PyValue::Never);
        for piece in seq.pieces.iter().rev() {
            let (is_here, value) = match piece.binders[..] {
                _ if !seq.is_ordered => return self.refuse("the order of a set"),
                [] => (piece.guard, piece.value.clone()),
                [binder] => {
                    self.limit_range(binder);
                    let place = binder.first(piece.guard);
                    let value = piece.value.map(&mut |term| term.replace(binder.variable, place));
                    (place.below(binder.to), value)
                }
                _ => return self.refuse(NESTED),
            };
            (is_found, first) = (is_found | is_here, value.or_else(is_here, first));
        }
        Ok((is_found, first))
    }

    /// Each element of a list of unknown length with each later one, as `combinations(seq, 2)`
    /// gives them.
    pub(super) fn pairs(&mut self, seq: &Seq) -> Translated<Seq> {
        let first = Binder::over_indices(seq.length());
        let second = Binder::new("j", first.variable + 1, first.to);
        let pair = PyValue::tuple([
            self.element(seq, first.variable)?,
            self.element(seq, second.variable)?,
        ]);
        let piece = Piece { binders: vec![first, second], ..Piece::single(pair) };
        Ok(Seq::new(SeqKind::Iterator, vec![piece], true))
    }
}
