//! Python values whose numbers are terms.

use std::rc::Rc;

use boyi_syntax::tree::{Builtin, Ending, FunctionId};

use boyi_term::{Fold, FoldOp, Node, Term};

/// Two stretches of one list with at most this many elements between them are folded as one.
const MAX_GAP: i128 = 3;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PyValue {
    Int(Term),
    Bool(Term),
    None,
    Text(Rc<str>),
    /// A string that is not a constant, as the codes of its letters.
    Word(Seq),
    Seq(Seq),
    /// Keys, which all differ, and values.
    Dict(Rc<Vec<(PyValue, PyValue)>>),
    Ending(Ending),
    Score(Term),
    Gain(Term, Rc<PyValue>),
    /// A `Move`, without its words.
    Worded(Rc<PyValue>),
    Sum(Seq),
    /// With the number of the call whose variables it sees, if it is a closure.
    Function(FunctionId, Option<usize>),
    Builtin(Builtin),
    /// The first value where the condition holds, and else the second. They differ in kind.
    Either(Term, Rc<PyValue>, Rc<PyValue>),
    /// What a variable holds when reading it cannot be translated, and why.
    Unreadable(&'static str),
    /// What a loop has so far added to a list that it may not read.
    Additions(Seq),
    /// The result of something that raised.
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SeqKind {
    Tuple,
    List,
    Range,
    Set,
    /// It can be read only once, and Python computes it as it is read.
    Iterator,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Seq {
    pub(crate) kind: SeqKind,
    pub(crate) pieces: Rc<Vec<Piece>>,
    /// Whether Python has the elements in the order of the pieces. If not, only what they are is known.
    pub(crate) is_ordered: bool,
}

/// One element for each choice of the binders where the guard holds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Piece {
    pub(crate) binders: Vec<Binder>,
    pub(crate) guard: Term,
    pub(crate) value: PyValue,
}

/// A variable that runs from `from` up to `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Binder {
    pub(crate) variable: Term,
    pub(crate) from: Term,
    pub(crate) to: Term,
    /// Whether `from <= to`, wherever there is no fault.
    pub(crate) is_proper: bool,
}

impl Binder {
    pub(crate) fn new(name: &str, from: Term, to: Term) -> Self {
        Self { variable: Term::variable(name), from, to, is_proper: from.at_most(to).is_true() }
    }

    /// It runs over the indices of a sequence of `length`, which is not negative.
    pub(crate) fn over_indices(length: Term) -> Self {
        Self { is_proper: true, ..Self::new("i", Term::int(0), length) }
    }

    pub(crate) fn range(&self) -> Term {
        self.variable.within(self.from, self.to)
    }

    /// That each of `binders` is in its range.
    pub(crate) fn ranges(binders: &[Self]) -> Term {
        Term::all(binders.iter().map(Self::range))
    }

    pub(crate) fn count(&self) -> Term {
        if self.is_proper { self.to - self.from } else { (self.to - self.from).greatest(0) }
    }

    /// `body` combined over every choice of `binders` where `guard` holds.
    pub(crate) fn fold(binders: &[Self], guard: Term, op: FoldOp, body: Term) -> Term {
        let body = guard.if_else(body, op.identity());
        binders.iter().rev().fold(body, |body, binder| binder.as_fold(op, body).term())
    }

    /// For how many choices of `binders` the `test` holds.
    pub(crate) fn tally(binders: &[Self], test: Term) -> Term {
        Self::fold(binders, test, FoldOp::Sum, Term::int(1))
    }

    fn as_fold(&self, op: FoldOp, body: Term) -> Fold {
        let (binder, body) = self.by_places(op, body).unwrap_or((*self, body));
        let body = body.replace(binder.variable, Term::index());
        Fold { op, from: binder.from, to: binder.to, holes: Vec::new(), body }
    }

    /// A fold that reads a list at `a + s * k` for each k, as a fold over all the places between
    /// the first and the last, which skips those off the step. Only in that form can an element
    /// that a move changes be taken out of it.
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

    /// The elements that it stands for as `outer` runs through its own.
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

    /// The same elements, with binders that nothing else uses.
    pub(crate) fn renamed(&self) -> Self {
        self.renamed_as(None)
    }

    /// Likewise. A binder that is the element itself gets `name`, so that a proof can cite it.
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
        Self { kind, pieces: Rc::new(pieces), is_ordered }
    }

    pub(crate) fn of(kind: SeqKind, items: impl IntoIterator<Item = PyValue>) -> Self {
        Self::new(kind, items.into_iter().map(Piece::single).collect(), true)
    }

    /// The elements of `places` that are present.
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

    /// Whether every element is an integer, and so no boolean.
    pub(crate) fn has_only_integers(&self) -> bool {
        self.pieces.iter().all(|piece| matches!(piece.value, PyValue::Int(_)))
    }

    /// Whether no number bounds its length.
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
                [binder] if piece.guard.is_true() => {
                    let place = binder.from + index - offset;
                    let value = piece.value.map(&mut |term| term.replace(binder.variable, place));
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

    /// For each index that it can have, whether it has it, and the element there. `None` if it is
    /// long, or its order is not known.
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

    /// Combines `bodies`, of which each piece has one.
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
                    // So `a[:i] + a[i + 1:]` is folded as all of `a` but for one hole.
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
        Self::new(
            self.kind,
            self.pieces.iter().map(|piece| piece.map(change)).collect(),
            self.is_ordered,
        )
    }

    /// `self` where `condition` holds, and else `other`, which is of the same kind.
    fn or_else(&self, condition: Term, other: &Self) -> Self {
        let is_ordered = self.is_ordered && other.is_ordered;
        if let (Some(ours), Some(theirs)) = (self.items(), other.items())
            && ours.len() == theirs.len()
        {
            let items = ours.into_iter().zip(theirs).map(|(a, b)| a.or_else(condition, b));
            return Self { is_ordered, ..Self::of(self.kind, items) };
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

impl PyValue {
    pub(crate) fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        Self::Seq(Seq::of(SeqKind::Tuple, items))
    }

    /// `self` where `condition` holds, and else `other`.
    pub(crate) fn or_else(self, condition: Term, other: Self) -> Self {
        match (self, other) {
            (a, _) if condition.is_true() => a,
            (_, b) if condition.is_false() => b,
            (Self::Never, only) | (only, Self::Never) => only,
            (a, b) if a == b => a,
            (Self::Int(a), Self::Int(b)) => Self::Int(condition.if_else(a, b)),
            (Self::Bool(a), Self::Bool(b)) => Self::Bool(condition.if_else(a, b)),
            (Self::Score(a), Self::Score(b)) => Self::Score(condition.if_else(a, b)),
            (Self::Seq(a), Self::Seq(b)) if a.kind == b.kind => Self::Seq(a.or_else(condition, &b)),
            (Self::Additions(a), Self::Additions(b)) => Self::Additions(a.or_else(condition, &b)),
            (a, b) => match (a.codes(), b.codes()) {
                (Some(ours), Some(theirs)) if a.is_word() || b.is_word() => {
                    Self::Word(ours.or_else(condition, &theirs))
                }
                _ => Self::Either(condition, Rc::new(a), Rc::new(b)),
            },
        }
    }

    fn is_word(&self) -> bool {
        matches!(self, Self::Word(_))
    }

    /// What it may be, with the condition for each. None of them is an `Either`.
    pub(crate) fn alternatives(&self) -> Vec<(Term, Self)> {
        let Self::Either(condition, a, b) = self else {
            return vec![(Term::truth(true), self.clone())];
        };
        let mut all = Vec::new();
        for (side, condition) in [(a, *condition), (b, !*condition)] {
            all.extend(
                side.alternatives().into_iter().map(|(inner, value)| (condition & inner, value)),
            );
        }
        all.retain(|alternative| !alternative.0.is_false());
        all
    }

    pub(crate) fn map(&self, change: &mut dyn FnMut(Term) -> Term) -> Self {
        match self {
            Self::Int(x) => Self::Int(change(*x)),
            Self::Bool(x) => Self::Bool(change(*x)),
            Self::Score(x) => Self::Score(change(*x)),
            Self::Gain(points, next) => Self::Gain(change(*points), Rc::new(next.map(change))),
            Self::Worded(inner) => Self::Worded(Rc::new(inner.map(change))),
            Self::Seq(seq) => Self::Seq(seq.map(change)),
            Self::Word(codes) => Self::Word(codes.map(change)),
            Self::Sum(seq) => Self::Sum(seq.map(change)),
            Self::Additions(seq) => Self::Additions(seq.map(change)),
            Self::Dict(pairs) => Self::Dict(Rc::new(
                pairs.iter().map(|(key, value)| (key.map(change), value.map(change))).collect(),
            )),
            Self::Either(condition, a, b) => {
                a.map(change).or_else(change(*condition), b.map(change))
            }
            Self::None | Self::Text(_) | Self::Ending(_) | Self::Function(..) => self.clone(),
            Self::Builtin(_) | Self::Unreadable(_) | Self::Never => self.clone(),
        }
    }

    pub(crate) fn mentions_any(&self, variables: &[Term]) -> bool {
        let mut is_found = false;
        self.map(&mut |term| {
            is_found |= term.mentions_any(variables);
            term
        });
        is_found
    }

    /// Whether it may be an iterator, which can be read only once.
    pub(crate) fn is_lazy(&self) -> bool {
        let is_iterator =
            |value: &Self| matches!(value, Self::Seq(seq) if seq.kind == SeqKind::Iterator);
        self.alternatives().iter().any(|alternative| is_iterator(&alternative.1))
    }

    /// Whether an inner function may be in it, at any depth.
    pub(crate) fn holds_closure(&self) -> bool {
        match self {
            Self::Function(_, outer) => outer.is_some(),
            Self::Seq(seq) | Self::Sum(seq) | Self::Additions(seq) => {
                seq.pieces.iter().any(|piece| piece.value.holds_closure())
            }
            Self::Dict(pairs) => pairs.iter().any(|(a, b)| a.holds_closure() || b.holds_closure()),
            Self::Either(_, a, b) => a.holds_closure() || b.holds_closure(),
            Self::Gain(_, inner) | Self::Worded(inner) => inner.holds_closure(),
            _ => false,
        }
    }

    /// Whether it is made only of tuples and of values that `is_leaf` accepts.
    pub(crate) fn is_tuple_of(&self, is_leaf: fn(&Self) -> bool) -> bool {
        self.alternatives().iter().all(|(_, value)| match value {
            Self::Seq(seq) if seq.kind == SeqKind::Tuple => {
                seq.pieces.iter().all(|piece| piece.value.is_tuple_of(is_leaf))
            }
            Self::Never => true,
            other => is_leaf(other),
        })
    }

    /// What it is, for a message.
    pub(crate) fn description(&self) -> &'static str {
        match self {
            Self::Int(_) => "an integer",
            Self::Bool(_) => "a boolean",
            Self::None => "`None`",
            Self::Text(_) | Self::Word(_) => "a string",
            Self::Seq(Seq { kind: SeqKind::Set, .. }) => "a set",
            Self::Seq(Seq { kind: SeqKind::Iterator, .. }) => "an iterator",
            Self::Seq(_) | Self::Additions(_) => "a sequence",
            Self::Dict(_) => "a dict",
            Self::Ending(_) | Self::Score(_) => "an ending",
            Self::Gain(..) => "a `Gain`",
            Self::Worded(_) => "a `Move`",
            Self::Sum(_) => "a `Sum`",
            Self::Function(..) | Self::Builtin(_) => "a function",
            Self::Either(..) | Self::Unreadable(_) | Self::Never => "a value of mixed kinds",
        }
    }
}
