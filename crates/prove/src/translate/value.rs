//! Python values whose numbers are terms.

use std::rc::Rc;

use boyi_syntax::tree::{Builtin, Ending, FunctionId};

use boyi_term::Term;

use super::{Seq, SeqKind};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PyValue {
    Int(Term),
    Bool(Term),
    /// A float, of which only the nearest integers below and above are known.
    Float {
        floor: Term,
        ceiling: Term,
    },
    None,
    Text(Rc<str>),
    /// A string that is not a constant, as the codes of its letters.
    Word(Seq),
    Seq(Seq),
    /// A dict, as pairs of a key and a value. No two keys are equal.
    Dict(Rc<Vec<(PyValue, PyValue)>>),
    Ending(Ending),
    Score(Term),
    Gain(Term, Rc<PyValue>),
    /// A `Move(words, next)` of a rules file. Only `next` is kept, since the words do not affect
    /// who wins.
    Worded(Rc<PyValue>),
    Sum(Seq),
    /// A function of the file. A closure also has the number of the frame whose variables it sees.
    Function(FunctionId, Option<usize>),
    Builtin(Builtin),
    /// The first value if the condition holds, and else the second. They have different types.
    Either(Term, Rc<PyValue>, Rc<PyValue>),
    /// What a variable holds when reading it cannot be translated, and why.
    Unreadable(&'static str),
    /// What a loop of unknown length has added to a list or a set. The loop may not read it.
    Additions(Seq),
    /// The value on a path where Python raises, and so has no value.
    Never,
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

    /// Each value that a nested `Either` may take, with its condition. Any other value gives just
    /// itself, with the condition true.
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
            &Self::Float { floor, ceiling } => {
                Self::Float { floor: change(floor), ceiling: change(ceiling) }
            }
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

    /// Its type in words, such as "an integer", for a message.
    pub(crate) fn description(&self) -> &'static str {
        match self {
            Self::Int(_) => "an integer",
            Self::Bool(_) => "a boolean",
            Self::Float { .. } => "a float",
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
