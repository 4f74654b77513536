//! Operations on tuples, lists, ranges and sets.

use super::calls::Arguments;
use super::machine::{Machine, Translated};
use super::{Binder, Piece, PyValue, Seq, SeqKind};
use crate::tuning;
use boyi_term::{FoldOp, Term};

pub(super) const NESTED: &str = "this use of a loop of unknown length inside another";
pub(super) const NO_ORDER: &str =
    "the order of a set, or of a long list that was sorted or filtered";

impl Machine<'_> {
    /// The element at an index that is known to be in range.
    pub(super) fn element(&self, seq: &Seq, index: Term) -> Translated<PyValue> {
        self.need(seq.at(index), NO_ORDER)
    }

    /// The sum, xor or maximum of elements that are numbers.
    pub(crate) fn fold(&mut self, seq: &Seq, op: FoldOp) -> Translated<Term> {
        let numbers =
            self.map(seq, &mut |machine, item| machine.integer(item).map(PyValue::Int))?;
        let bodies = numbers.pieces.iter().map(|piece| self.integer(&piece.value));
        let bodies = bodies.collect::<Translated<Vec<_>>>()?;
        Ok(numbers.fold(op, &bodies))
    }

    pub(super) fn range(&mut self, from: Term, to: Term, step: Term) -> Seq {
        self.raises_if(step.equals(0), "a range with a step of 0");
        // The direction is assumed from the form of the step: `-k` is taken to be negative, and `k`
        // positive. The proof must show that the step really has that sign.
        let (constant, parts) = step.linear();
        let looks_negative = constant <= 0 && parts.iter().all(|part| part.1 < 0);
        let sign = if step.bounds().hi < 0 || looks_negative { -1 } else { 1 };
        self.limit((step * sign).below(0), "a range whose step may have either sign");
        let count = ((to - from) * sign - 1).quotient(step * sign) + 1;
        let most = count.bounds().hi;
        let written_out =
            if count.constant().is_some() { tuning::MAX_WRITTEN_OUT } else { tuning::MAX_GUARDED };
        if most <= written_out {
            let places = (0..most).map(|nth| (count.above(nth), PyValue::Int(from + step * nth)));
            return Seq::of_places(SeqKind::Range, places);
        }
        let piece = if step.constant() == Some(1) {
            let binder = Binder::new("d", from, to);
            Piece::over(binder, PyValue::Int(binder.variable))
        } else {
            let binder = Binder::new("k", Term::int(0), count);
            Piece::over(binder, PyValue::Int(from + step * binder.variable))
        };
        Seq::new(SeqKind::Range, vec![piece], true)
    }

    /// Converts a Python index, which may be negative, to one from the start. Records that Python
    /// raises where it is out of range.
    fn place(&mut self, seq: &Seq, index: &PyValue) -> Translated<Term> {
        let (index, length) = (self.integer(index)?, seq.length());
        self.raises_if(!index.within(-length, length), "an index out of range");
        if seq.is_long() && index.constant().is_none() {
            self.limit(index.below(0), "an index that may be negative");
            return Ok(index);
        }
        Ok(index.below(0).if_else(index + length, index))
    }

    pub(super) fn subscript(&mut self, object: &PyValue, index: &PyValue) -> Translated<PyValue> {
        match object {
            PyValue::Dict(pairs) => {
                let (is_key, value) = self.look_up(pairs, index)?;
                self.raises_if(!is_key, "a key that is not in the dict");
                Ok(value)
            }
            PyValue::Seq(Seq { kind: SeqKind::Tuple | SeqKind::List | SeqKind::Range, .. })
            | PyValue::Text(_)
            | PyValue::Word(_) => {
                let seq = self.elements(object)?;
                let index = self.place(&seq, index)?;
                let Some((end, is_wrong)) = seq.sorted_end(index) else {
                    return self.element(&seq, index);
                };
                self.limit(is_wrong, "a number beyond 2^122");
                Ok(PyValue::Int(end))
            }
            other => self.refuse(format!("an index into {}", other.description())),
        }
    }

    /// Whether `key` is in a dict, and its value if so.
    pub(super) fn look_up(
        &mut self,
        pairs: &[(PyValue, PyValue)],
        key: &PyValue,
    ) -> Translated<(Term, PyValue)> {
        self.hashable(key)?;
        pairs.iter().try_fold(
            (Term::truth(false), PyValue::Never),
            |(found, rest), (known, value)| {
                let is_it = self.equal(known, key)?;
                Ok((found | is_it, value.clone().or_else(is_it, rest)))
            },
        )
    }

    /// Builds a sequence by calling `make` on the index and the value of each element.
    fn by_index(&mut self, seq: &Seq, make: impl Fn(Term, PyValue) -> Piece) -> Translated<Seq> {
        let pieces = match seq.places() {
            Some(places) => (places.into_iter().zip(0..))
                .map(|((is_present, value), nth)| make(Term::int(nth), value).guarded(is_present))
                .collect(),
            None => {
                let binder = Binder::over_indices(seq.length());
                let piece = make(binder.variable, self.element(seq, binder.variable)?);
                vec![Piece { binders: vec![binder], ..piece }]
            }
        };
        Ok(Seq::new(seq.kind, pieces, true))
    }

    pub(crate) fn with_element(
        &mut self,
        seq: &Seq,
        index: &PyValue,
        value: &PyValue,
    ) -> Translated<Seq> {
        let index = self.place(seq, index)?;
        self.by_index(seq, |nth, old| Piece::single(value.clone().or_else(nth.equals(index), old)))
    }

    pub(crate) fn without_element(&mut self, seq: &Seq, index: &PyValue) -> Translated<Seq> {
        let index = self.place(seq, index)?;
        self.by_index(seq, |nth, value| Piece::single(value).guarded(nth.differs(index)))
    }

    pub(crate) fn enumerated(&mut self, seq: &Seq, first: Term) -> Translated<Seq> {
        self.by_index(seq, |nth, value| {
            Piece::single(PyValue::tuple([PyValue::Int(nth + first), value]))
        })
    }

    /// Tuples of the elements at each index that all of `seqs` have.
    pub(super) fn zipped(&mut self, seqs: &[Seq]) -> Translated<Seq> {
        let length = seqs.iter().map(Seq::length).reduce(Term::least).unwrap_or(Term::int(0));
        let indices = self.range(Term::int(0), length, Term::int(1));
        self.map(&indices, &mut |machine, index| {
            let index = machine.integer(index)?;
            Ok(PyValue::tuple(
                seqs.iter()
                    .map(|seq| machine.element(seq, index))
                    .collect::<Translated<Vec<_>>>()?,
            ))
        })
    }

    pub(super) fn reversed(&mut self, seq: &Seq) -> Translated<Seq> {
        let mirrored = |piece: &Piece| {
            let pairs: Vec<_> = piece
                .binders
                .iter()
                .map(|b| (b.variable, b.from + b.to - 1 - b.variable))
                .collect();
            let mirror = &mut |term: Term| term.substitute(&pairs);
            let is_simple = piece.binders.len() <= 1;
            is_simple.then(|| Piece {
                binders: piece.binders.clone(),
                guard: mirror(piece.guard),
                value: piece.value.map(mirror),
            })
        };
        let pieces = seq.pieces.iter().rev().map(mirrored).collect();
        Ok(Seq::new(seq.kind, self.need(pieces, NESTED)?, seq.is_ordered))
    }

    pub(super) fn slice(
        &mut self,
        seq: &Seq,
        from: Option<Term>,
        to: Option<Term>,
        step: i128,
    ) -> Translated<Seq> {
        if step < 0 {
            let [from, to] = [from, to].map(|bound| bound.map(|bound| -bound - 1));
            let reversed = self.reversed(seq)?;
            return self.slice(
                &reversed,
                from,
                to,
                self.need(step.checked_neg(), "a number beyond 2^127")?,
            );
        }
        let length = seq.length();
        let mut is_exact = true;
        let mut clamped = |bound: Term| {
            if seq.is_long() && bound.constant().is_none() {
                is_exact = false;
                return bound;
            }
            bound.below(0).if_else((bound + length).greatest(0), bound.least(length))
        };
        // `a[1:]` is left to begin at 1 even if `a` is empty, so that it reads `a[i + 1]`.
        let is_tail = seq.is_long() && to.is_none();
        let (from, to) = match from.filter(|from| is_tail && from.constant() >= Some(0)) {
            Some(from) => (from, length.greatest(from)),
            None => (from.map_or(Term::int(0), &mut clamped), to.map_or(length, &mut clamped)),
        };
        // Python clamps slice bounds to the list. Here the proof must show instead that they lie
        // inside it, so that the length of `a[:i] + (x,) + a[i + 1:]` simplifies to that of `a`.
        if !is_exact {
            let fits = from.within(0, to + 1) & to.at_most(length);
            self.limit(!fits, "a slice whose bounds may lie outside the list");
        }
        if step == 1
            && (!is_exact
                || is_tail
                || from.at_most(to).is_true()
                || to == length
                || from.constant() == Some(0))
        {
            return self.stretch(seq, from, to);
        }
        if step == 1 {
            return self.stretch(seq, from, to.greatest(from));
        }
        if !seq.is_long() {
            return self.by_index(seq, |nth, value| {
                let is_kept = nth.within(from, to) & (nth - from).remainder(step).equals(0);
                Piece::single(value).guarded(is_kept)
            });
        }
        let indices = self.range(from, if is_tail { length } else { to }, Term::int(step));
        let elements = self.map(&indices, &mut |machine, index| {
            let index = machine.integer(index)?;
            machine.element(seq, index)
        })?;
        Ok(elements.as_kind(seq.kind))
    }

    /// The elements from index `from` up to `to`, where `0 <= from <= to <= len(seq)`.
    pub(super) fn stretch(&mut self, seq: &Seq, from: Term, to: Term) -> Translated<Seq> {
        if !seq.is_long() {
            let piece = |nth: Term, value| Piece::single(value).guarded(nth.within(from, to));
            return self.by_index(seq, piece);
        }
        let binder = Binder { is_proper: true, ..Binder::new("i", from, to) };
        let piece = Piece::over(binder, self.element(seq, binder.variable)?);
        Ok(Seq::new(seq.kind, vec![piece], true))
    }

    /// For `sorted`, `min` and `max`: the condition that each element is present, its key and the
    /// element. If the order of `seq` is unknown, ties must not matter, so only integers and tuples
    /// of them are accepted, with no `key`.
    pub(super) fn keyed(
        &mut self,
        seq: &Seq,
        key: Option<&PyValue>,
    ) -> Translated<Vec<(Term, PyValue, PyValue)>> {
        let is_plain =
            |piece: &Piece| piece.value.is_tuple_of(|leaf| matches!(leaf, PyValue::Int(_)));
        if seq.is_long() || !seq.is_ordered && (key.is_some() || !seq.pieces.iter().all(is_plain)) {
            return self.refuse(NO_ORDER);
        }
        let keyed = seq.pieces.iter().map(|piece| {
            let key = match key {
                Some(key) => self.assuming(piece.guard, |machine| {
                    machine.apply(key, std::slice::from_ref(&piece.value))
                })?,
                None => piece.value.clone(),
            };
            Ok((piece.guard, key, piece.value.clone()))
        });
        keyed.collect()
    }

    /// Translates `sorted(seq)`, and removes the keywords `key` and `reverse` from `arguments`.
    pub(super) fn sorted(&mut self, seq: &Seq, arguments: &mut Arguments) -> Translated<Seq> {
        let key = arguments.take("key").filter(|key| *key != PyValue::None);
        let reverse =
            arguments.take("reverse").map_or(Ok(Term::int(0)), |flag| self.integer(&flag))?;
        let is_reversed =
            self.need(reverse.constant(), "a sort whose direction is not a constant")? != 0;
        if let Some(codes) = seq.as_codes().filter(|_| key.is_none() && !seq.pieces.is_empty()) {
            arguments.named.push(("reverse".to_owned(), PyValue::Int(reverse)));
            return Ok(self.sorted(&codes, arguments)?.as_letters());
        }
        let are_integers = key.is_none() && seq.integers().is_some();
        let is_of_numbers = |column: &Seq| {
            column.pieces.iter().all(|own| matches!(own.value, PyValue::Int(_) | PyValue::Bool(_)))
        };
        let are_rows =
            key.is_none() && seq.columns().is_some_and(|all| all.iter().all(is_of_numbers));
        if seq.is_long() && (are_integers || are_rows) {
            let sorting = are_integers.then_some(if is_reversed { -1 } else { 1 });
            return Ok(Seq { is_ordered: false, sorting, ..seq.as_kind(SeqKind::List) });
        }
        let mut rows = self.keyed(seq, key.as_ref())?;
        // An insertion sort is stable, as Python's is. An element that exists only under a
        // condition sinks to the end where that condition is false.
        for last in 1..rows.len() {
            for j in (0..last).rev() {
                self.step(self.line)?;
                let ((has_a, key_a, a), (has_b, key_b, b)) = (rows[j].clone(), rows[j + 1].clone());
                if let (&PyValue::Int(x), &PyValue::Int(y), true) =
                    (&a, &b, are_integers && (has_a & has_b).is_true())
                {
                    let pair = [x.least(y), x.greatest(y)]
                        .map(|x| (has_a, PyValue::Int(x), PyValue::Int(x)));
                    let [low, high] = pair;
                    (rows[j], rows[j + 1]) = if is_reversed { (high, low) } else { (low, high) };
                    continue;
                }
                let is_before = if is_reversed {
                    self.less(&key_a, &key_b)?
                } else {
                    self.less(&key_b, &key_a)?
                };
                let swaps = has_b & (!has_a | is_before);
                let pick = |x: &PyValue, y: &PyValue| x.clone().or_else(swaps, y.clone());
                rows[j] = (has_a | has_b, pick(&key_b, &key_a), pick(&b, &a));
                rows[j + 1] = (has_a & has_b, pick(&key_a, &key_b), pick(&a, &b));
            }
        }
        Ok(Seq::of_places(
            SeqKind::List,
            rows.into_iter().map(|(is_present, _, value)| (is_present, value)),
        ))
    }
}
