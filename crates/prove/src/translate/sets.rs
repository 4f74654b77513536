//! Sets. A set keeps its elements as they were put in, repeats and all, because `in` and a list of
//! moves do not mind repeats. They are dropped only when the set is counted or looped over.

use boyi_syntax::tree::{BinaryOp, CompareOp};
use boyi_term::Term;

use super::sequences::NO_ORDER;
use super::{Binder, Machine, Piece, PyValue, Seq, SeqKind, Translated};

/// The size of a set made from a list of unknown length. SMT solvers cannot reason about that
/// count, so it comes with the answers to its two usual uses: `len(set(a)) == len(a)` and
/// `len(set(a)) == 1`.
#[derive(Clone, Copy)]
pub(super) struct SetSize {
    size: Term,
    /// The length of the list.
    length: Term,
    has_twins: Term,
    is_mixed: Term,
}

impl Seq {
    fn may_hold_a_boolean(&self) -> bool {
        !self.pieces.iter().all(|piece| piece.value.is_tuple_of(|x| !matches!(x, PyValue::Bool(_))))
    }

    /// Whether it is a list or a set to which a loop of unknown length may add.
    pub(super) fn can_grow(&self) -> bool {
        self.kind == SeqKind::List || self.kind == SeqKind::Set && !self.may_hold_a_boolean()
    }
}

impl Machine<'_> {
    pub(super) fn set_of(&mut self, seq: &Seq) -> Translated<Seq> {
        seq.pieces.iter().try_for_each(|piece| self.hashable(&piece.value))?;
        // `True == 1`, and a set keeps whichever of the two comes first. So drop repeats here,
        // while the order is still known.
        let members = match seq.may_hold_a_boolean() {
            true if !seq.is_ordered => return self.refuse(NO_ORDER),
            true => self.without_repeats(seq)?,
            false => seq.clone(),
        };
        Ok(Seq { kind: SeqKind::Set, is_ordered: false, sorting: None, ..members })
    }

    /// `seq` as elements to add to a set. Booleans are refused: Python treats `True` and 1 as one
    /// element, and which it keeps depends on their order.
    pub(super) fn as_new_members(&mut self, seq: &Seq) -> Translated<Seq> {
        self.set_of(&Seq { is_ordered: false, ..seq.clone() })
    }

    /// `a | b`, `a & b` or `a - b`.
    pub(super) fn set_operation(&mut self, op: BinaryOp, a: &Seq, b: &Seq) -> Translated<Seq> {
        let (a, b) = (self.as_new_members(a)?, self.as_new_members(b)?);
        match op {
            BinaryOp::BitOr => Ok(a.followed_by(&b)),
            BinaryOp::BitAnd | BinaryOp::Sub => self.flat_map(&a, &mut |machine, item| {
                let is_shared = machine.contains(&PyValue::Seq(b.clone()), item)?;
                let is_kept = if op == BinaryOp::Sub { !is_shared } else { is_shared };
                Ok(Seq::of_places(SeqKind::Set, [(is_kept, item.clone())]))
            }),
            _ => self.refuse("this operator on sets"),
        }
    }

    /// The elements of `seq`, each where it first occurs.
    pub(super) fn without_repeats(&mut self, seq: &Seq) -> Translated<Seq> {
        if seq.is_long() {
            return self.long_without_repeats(seq);
        }
        let constant = |piece: &Piece| match piece.value {
            PyValue::Int(x) => x.constant(),
            _ => None,
        };
        let mut pieces = Vec::new();
        for (nth, piece) in seq.pieces.iter().enumerate() {
            let may_be_equal =
                |other: &&Piece| constant(other).zip(constant(piece)).is_none_or(|(a, b)| a == b);
            let mut is_new = Term::truth(true);
            for earlier in seq.pieces[..nth].iter().filter(may_be_equal) {
                self.step(self.line)?;
                is_new = is_new & !(earlier.guard & self.equal(&earlier.value, &piece.value)?);
            }
            pieces.push(piece.clone().guarded(is_new));
        }
        Ok(Seq::new(SeqKind::Set, pieces, false))
    }

    fn long_without_repeats(&mut self, seq: &Seq) -> Translated<Seq> {
        // Equal numbers or letters cannot be told apart, so their order does not matter.
        let numbers = seq.as_codes().unwrap_or_else(|| seq.clone());
        let numbers = Seq { is_ordered: true, ..numbers };
        let length = seq.length();
        let here = Binder::over_indices(length);
        let number = |index: Term| match numbers.at(index) {
            Some(PyValue::Int(number)) => Ok(number),
            _ => self.refuse("a set of unknown size whose elements are not numbers or letters"),
        };
        let earlier = Binder::new("j", Term::int(0), here.variable);
        let is_twin = number(here.variable)?.equals(number(earlier.variable)?);
        let is_other = number(here.variable)?.differs(number(Term::int(0))?);
        let exists = |binders: &[Binder], test: Term| Binder::tally(binders, test).above(0);
        let element = self.element(&Seq { is_ordered: true, ..seq.clone() }, here.variable)?;
        let piece = Piece::over(here, element).guarded(!exists(&[earlier], is_twin));
        let (has_twins, is_mixed) = (exists(&[here, earlier], is_twin), exists(&[here], is_other));
        let set = Seq::new(SeqKind::Set, vec![piece], false);
        self.set_sizes.push(SetSize { size: set.length(), length, has_twins, is_mixed });
        Ok(set)
    }

    /// Whether some element of `seq` occurs twice.
    pub(crate) fn has_twins(&mut self, seq: &Seq) -> Translated<Term> {
        let set = self.without_repeats(seq)?;
        let (size, length) = (PyValue::Int(set.length()), PyValue::Int(seq.length()));
        self.compare(CompareOp::NotEq, &size, &length)
    }

    /// Simplifies `own op other` to `result op 0`, where `result` does not count the elements of a
    /// set. `None` unless `own` is the size of a set, and `other` is 1, 2 or the length of the list
    /// that the set was made from.
    pub(super) fn size_gap(&self, op: CompareOp, own: Term, other: Term) -> Option<Term> {
        let set = self.set_sizes.iter().find(|set| set.size == own)?;
        let is_against_two = matches!(op, CompareOp::Lt | CompareOp::GtE);
        match other.constant() {
            _ if other == set.length => Some(-set.has_twins.count()),
            Some(limit @ (1 | 2)) if limit == 1 || is_against_two => {
                Some(set.is_mixed.if_else(2, set.length.above(0).count()) - limit)
            }
            _ => None,
        }
    }
}
