//! Looking for things in a sequence of any length: the first or last place that passes a test,
//! and the pairs of its elements.

use boyi_term::{NO_MAXIMUM, Term};

use super::machine::{Machine, Translated};
use super::sequences::NESTED;
use super::{Binder, Piece, PyValue, Seq, SeqKind};

impl Machine<'_> {
    /// Records a fault for a range that reaches `NO_MAXIMUM`, where `first` and `last` would be
    /// wrong.
    pub(super) fn limit_range(&mut self, binder: Binder) {
        let is_huge = binder.to.above(-NO_MAXIMUM) | binder.from.at_most(NO_MAXIMUM);
        self.limit(is_huge, "a number beyond 2^122");
    }

    /// An index over `tests`, and the truth of the test there.
    fn test_by_index(&mut self, tests: &Seq) -> Translated<(Binder, Term)> {
        let binder = Binder::over_indices(tests.length());
        self.limit_range(binder);
        let test = self.element(tests, binder.variable)?;
        Ok((binder, self.truth(&test)?))
    }

    /// The index of the first true element of `tests`, or else their number.
    pub(super) fn first_place(&mut self, tests: &Seq) -> Translated<Term> {
        let Some(places) = tests.places() else {
            let (binder, test) = self.test_by_index(tests)?;
            return Ok(binder.first(test));
        };
        let mut first = tests.length();
        for (nth, (is_present, test)) in places.iter().enumerate().rev() {
            first = (*is_present & self.truth(test)?).if_else(nth as i128, first);
        }
        Ok(first)
    }

    /// The index of the last true element of `tests`, or else -1.
    pub(super) fn last_place(&mut self, tests: &Seq) -> Translated<Term> {
        let Some(places) = tests.places() else {
            let (binder, test) = self.test_by_index(tests)?;
            return Ok(binder.last(test));
        };
        let mut last = Term::int(-1);
        for (nth, (is_present, test)) in places.iter().enumerate() {
            last = (*is_present & self.truth(test)?).if_else(nth as i128, last);
        }
        Ok(last)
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

    /// Each element of a long list with each later one, as `combinations(seq, 2)` gives them.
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
