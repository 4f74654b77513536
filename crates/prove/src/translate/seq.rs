//! A Python sequence whose length may be unknown, as a list of comprehensions.

use std::rc::Rc;

use boyi_term::{Fold, FoldOp, NO_MAXIMUM, Node, Term};

use super::{Binder, PyValue};

/// Two slices of one list with at most this many elements between them, as in `a[:i] + a[i + 1:]`,
/// become one fold that skips those elements.
const MAX_GAP: i128 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SeqKind {
    Tuple,
    List,
    Range,
    /// A set, stored with any repeats that were put in.
    /// [`Machine::elements`](super::Machine::elements) drops those.
    Set,
    /// It can be read only once, and Python computes it as it is read.
    Iterator,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Seq {
    pub(crate) kind: SeqKind,
    pub(crate) pieces: Rc<Vec<Piece>>,
    /// Whether Python has the elements in the order of `pieces`. If not, as after sorting a list of
    /// unknown length, the elements are known but their order is not.
    pub(crate) is_ordered: bool,
    /// For a list of integers of unknown length that was just sorted: 1 if they ascend, -1 if they
    /// descend.
    pub(crate) sorting: Option<i128>,
}

/// A stretch of a sequence, like the comprehension `[value for binders if guard]`, where `binders`
/// are its loop variables. With none it is one element, present if `guard` holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Piece {
    pub(crate) binders: Vec<Binder>,
    pub(crate) guard: Term,
    pub(crate) value: PyValue,
}

impl Piece {
    pub(crate) fn single(value: PyValue) -> Self {
        Self { binders: Vec::new(), guard: Term::truth(true), value }
    }

    pub(crate) fn over(binder: Binder, value: PyValue) -> Self {
        Self { binders: vec![binder], ..Self::single(value) }
    }

    pub(crate) fn guarded(mut self, condition: Term) -> Self {
        self.guard = self.guard & condition;
        self
    }

    /// This piece nested inside the loops and the guard of `outer`.
    pub(crate) fn within(&self, outer: &Self) -> Self {
        let binders = [&outer.binders[..], &self.binders[..]].concat();
        Self { binders, guard: outer.guard & self.guard, value: self.value.clone() }
    }

    pub(crate) fn map(&self, change: &mut dyn FnMut(Term) -> Term) -> Self {
        let binders = self.binders.iter().map(|binder| Binder {
            variable: change(binder.variable),
            from: change(binder.from),
            to: change(binder.to),
            ..*binder
        });
        Self {
            binders: binders.collect(),
            guard: change(self.guard),
            value: self.value.map(change),
        }
    }

    /// The same elements, with fresh loop variables, so that it can be nested inside a copy of
    /// itself.
    pub(crate) fn renamed(&self) -> Self {
        self.renamed_as(None)
    }

    /// Like `renamed`. A loop variable that is the element itself, as in `range(n)`, gets `name`,
    /// so that the written proof can use the file's own word.
    pub(crate) fn renamed_as(&self, name: Option<&str>) -> Self {
        if self.binders.is_empty() {
            return self.clone();
        }
        let fresh = |old: Term| match name.filter(|_| self.value == PyValue::Int(old)) {
            Some(name) => (old, Term::variable(name)),
            None => (old, Term::variable(&old.to_string())),
        };
        let pairs: Vec<_> = self.binders.iter().map(|binder| fresh(binder.variable)).collect();
        self.map(&mut |term| term.substitute(&pairs))
    }

    /// Its elements where `condition` holds and else those of `other`, if they pair off one to one.
    fn merged(&self, condition: Term, other: &Self) -> Option<Self> {
        let (ours, theirs) = (self.value.clone(), other.value.clone());
        match (&self.binders[..], &other.binders[..], &ours, &theirs) {
            _ if self == other => Some(self.clone()),
            _ if !(self.guard & other.guard).is_true() => None,
            ([], [], ..) => Some(Self::single(ours.or_else(condition, theirs))),
            (&[a], &[b], &PyValue::Int(x), &PyValue::Int(y))
                if (a.from, a.to) == (b.from, b.to) =>
            {
                let (variable, is_proper) = (Term::variable("i"), a.is_proper && b.is_proper);
                let [x, y] = [x.replace(a.variable, variable), y.replace(b.variable, variable)];
                let binder = Binder { variable, is_proper, ..a };
                Some(Self::over(binder, PyValue::Int(condition.if_else(x, y))))
            }
            _ => None,
        }
    }

    /// `k`, if the piece has the form `[... for i in range(...) if i != k]`.
    fn dropped_place(&self) -> Option<Term> {
        let ([binder], &Node::IsZero(gap)) = (&self.binders[..], (!self.guard).node()) else {
            return None;
        };
        let variable = binder.variable;
        [variable - gap, variable + gap].into_iter().find(|place| !place.mentions(variable))
    }

    /// How many elements it stands for.
    pub(crate) fn length(&self) -> Term {
        match self.binders[..] {
            [only] if self.guard.is_true() => only.count(),
            _ => Binder::tally(&self.binders, self.guard),
        }
    }
}

impl Seq {
    pub(crate) fn new(kind: SeqKind, mut pieces: Vec<Piece>, is_ordered: bool) -> Self {
        pieces.retain(|piece| !piece.guard.is_false());
        Self { kind, pieces: Rc::new(pieces), is_ordered, sorting: None }
    }

    pub(crate) fn of(kind: SeqKind, items: impl IntoIterator<Item = PyValue>) -> Self {
        Self::new(kind, items.into_iter().map(Piece::single).collect(), true)
    }

    /// A sequence from pairs of a condition and a value. Each value is present only where its
    /// condition holds.
    pub(crate) fn of_places(
        kind: SeqKind,
        places: impl IntoIterator<Item = (Term, PyValue)>,
    ) -> Self {
        let pieces =
            places.into_iter().map(|(is_present, value)| Piece::single(value).guarded(is_present));
        Self::new(kind, pieces.collect(), true)
    }

    pub(crate) fn as_kind(&self, kind: SeqKind) -> Self {
        Self { kind, ..self.clone() }
    }

    /// The same pieces with other values, if `change` gives one for each.
    pub(crate) fn with_values(&self, change: impl Fn(&PyValue) -> Option<PyValue>) -> Option<Self> {
        let piece = |piece: &Piece| Some(Piece { value: change(&piece.value)?, ..piece.clone() });
        let pieces = self.pieces.iter().map(piece).collect::<Option<_>>()?;
        Some(Self::new(self.kind, pieces, self.is_ordered))
    }

    /// The value of each piece, if all are integers.
    pub(crate) fn integers(&self) -> Option<Vec<Term>> {
        let integer =
            |piece: &Piece| if let PyValue::Int(x) = piece.value { Some(x) } else { None };
        self.pieces.iter().map(integer).collect()
    }

    /// The sequence of the first items of its elements, that of the second items, and so on. `None`
    /// unless all elements are tuples of one length, which is not 0.
    pub(crate) fn columns(&self) -> Option<Vec<Self>> {
        let items = |row: &PyValue| match row {
            PyValue::Seq(row) if row.kind == SeqKind::Tuple && row.is_ordered => row.items(),
            _ => None,
        };
        let width = items(&self.pieces.first()?.value).filter(|row| !row.is_empty())?.len();
        let item =
            |row: &PyValue, nth| Some(items(row).filter(|own| own.len() == width)?.remove(nth));
        (0..width).map(|nth| self.with_values(|row| item(row, nth))).collect()
    }

    /// Whether its length is unknown, because some piece has a loop variable. Such a sequence is
    /// called *long*.
    pub(crate) fn is_long(&self) -> bool {
        self.pieces.iter().any(|piece| !piece.binders.is_empty())
    }

    /// Its elements in the order of the pieces, if their number is known.
    pub(crate) fn items(&self) -> Option<Vec<PyValue>> {
        let is_certain = |piece: &Piece| piece.binders.is_empty() && piece.guard.is_true();
        self.pieces.iter().map(|piece| is_certain(piece).then(|| piece.value.clone())).collect()
    }

    pub(crate) fn followed_by(&self, more: &Self) -> Self {
        let pieces = [&self.pieces[..], &more.pieces[..]].concat();
        Self::new(self.kind, pieces, self.is_ordered && more.is_ordered)
    }

    pub(crate) fn length(&self) -> Term {
        Term::sum(self.pieces.iter().map(Piece::length))
    }

    /// The element at `index`, which is taken to be in range. `None` if the order is not known.
    pub(crate) fn at(&self, index: Term) -> Option<PyValue> {
        let (mut offset, mut singles, mut stretches) = (Term::int(0), Vec::new(), Vec::new());
        for piece in self.pieces.iter() {
            let end = offset + piece.length();
            match piece.binders[..] {
                [] => singles.push((piece.guard & index.equals(offset), piece.value.clone())),
                [binder] => {
                    let place = binder.from + index - offset;
                    let at = |x| piece.value.map(&mut |term| term.replace(binder.variable, x));
                    let value = if piece.guard.is_true() {
                        at(place)
                    } else {
                        // The elements after a dropped one move up by one place.
                        let dropped = piece.dropped_place()?;
                        let dropped = dropped.below(binder.from).if_else(binder.to, dropped);
                        at(place).or_else(place.below(dropped), at(place + 1))
                    };
                    stretches.push((index.below(end), value));
                }
                _ => return None,
            }
            offset = end;
        }
        let choices = singles.into_iter().chain(stretches).filter(|choice| !choice.0.is_false());
        let element = choices
            .rev()
            .fold(PyValue::Never, |rest, (is_here, value)| value.or_else(is_here, rest));
        self.is_ordered.then_some(element)
    }

    /// For the first or last `index` of a sorted list, the element there as a minimum or maximum.
    /// Also returns the condition under which that term is wrong: a fold cannot give a maximum
    /// below [`NO_MAXIMUM`].
    pub(crate) fn sorted_end(&self, index: Term) -> Option<(Term, Term)> {
        let (sorting, length) = (self.sorting?, self.length());
        let is_last = [length, length.greatest(0)].contains(&(index + 1));
        let sign =
            if is_last { sorting } else { (index.constant() == Some(0)).then_some(-sorting)? };
        let signed = self.integers()?.into_iter().map(|x| x * sign);
        let greatest = self.fold(FoldOp::Max, &Vec::from_iter(signed));
        Some((greatest * sign, length.above(0) & greatest.at_most(NO_MAXIMUM)))
    }

    /// For each possible index, the condition that it is in range, and the element there. `None` if
    /// the sequence comes from a loop of unknown length, or its order is not known.
    pub(crate) fn places(&self) -> Option<Vec<(Term, PyValue)>> {
        if self.is_long() || !self.is_ordered {
            return None;
        }
        if let Some(items) = self.items() {
            return Some(items.into_iter().map(|item| (Term::truth(true), item)).collect());
        }
        let length = self.length();
        let indices =
            (0..self.pieces.len() as i128).filter(|&index| !length.above(index).is_false());
        indices.map(|index| Some((length.above(index), self.at(index.into())?))).collect()
    }

    /// The sum, xor or maximum over all elements. `bodies` has the term to fold for each piece.
    pub(crate) fn fold(&self, op: FoldOp, bodies: &[Term]) -> Term {
        let (mut terms, mut stretches) = (Vec::new(), Vec::<Fold>::new());
        for (piece, &body) in self.pieces.iter().zip(bodies) {
            match piece.binders[..] {
                [binder] if binder.is_proper => {
                    let fold = binder.as_fold(op, piece.guard.if_else(body, op.identity()));
                    if (fold.from, fold.to) != (binder.from, binder.to) {
                        terms.push(fold.term());
                        continue;
                    }
                    // Merge nearby slices, so that `a[:i] + a[i + 1:]` becomes one fold over all of
                    // `a` that skips the index `i`.
                    let gap = |last: &Fold| {
                        (fold.from - last.to).constant().filter(|_| last.body == fold.body)
                    };
                    match stretches.last_mut().and_then(|last| Some((gap(last)?, last))) {
                        Some((gap @ 0..=MAX_GAP, last)) => {
                            last.holes.extend((0..gap).map(|nth| last.to + nth));
                            last.to = fold.to;
                        }
                        _ => stretches.push(fold),
                    }
                }
                _ => terms.push(Binder::fold(&piece.binders, piece.guard, op, body)),
            }
        }
        let terms = terms.into_iter().chain(stretches.into_iter().map(Fold::term));
        terms.reduce(|a, b| op.combine(a, b)).unwrap_or(Term::int(op.identity()))
    }

    pub(crate) fn map(&self, change: &mut dyn FnMut(Term) -> Term) -> Self {
        let pieces = self.pieces.iter().map(|piece| piece.map(change)).collect();
        Self { sorting: self.sorting, ..Self::new(self.kind, pieces, self.is_ordered) }
    }

    /// `self` where `condition` holds, and else `other`, which is of the same kind.
    pub(super) fn or_else(&self, condition: Term, other: &Self) -> Self {
        let is_ordered = self.is_ordered && other.is_ordered;
        // Two versions of one list are merged element by element, which keeps their order known.
        let merged =
            self.pieces.iter().zip(other.pieces.iter()).map(|(a, b)| a.merged(condition, b));
        if self.pieces.len() == other.pieces.len()
            && let Some(pieces) = merged.collect()
        {
            return Self::new(self.kind, pieces, is_ordered);
        }
        let shared =
            self.pieces.iter().zip(other.pieces.iter()).take_while(|(a, b)| a == b).count();
        let mut pieces = self.pieces[..shared].to_vec();
        for (seq, condition) in [(self, condition), (other, !condition)] {
            pieces
                .extend(seq.pieces[shared..].iter().map(|piece| piece.clone().guarded(condition)));
        }
        Self::new(self.kind, pieces, is_ordered)
    }
}
