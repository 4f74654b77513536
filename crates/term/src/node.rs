//! The kinds of node in a term.

use crate::{Operator, Sort, Subroutine, Term};

/// The value given to the maximum of an empty range, as a stand-in for minus infinity. It lies
/// below every bound that a format can declare.
pub const NO_MAXIMUM: i128 = -(1 << 122);

/// An unknown list of integers, named by a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Column(pub Term);

/// A term's outermost operation, with its operands.
///
/// Constants and variables occur in both kinds of term. The nodes from [`Index`](Self::Index) to
/// [`IsZero`](Self::IsZero) make normal forms, and those after them make [written](crate::Written)
/// terms.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Node {
    /// A constant plus multiples of other terms, such as `3 + 2 * x - y`. Those terms are sorted,
    /// and none is itself `Linear`. Without any, this is an integer constant.
    Linear(i128, Vec<(Term, i128)>),
    /// True or false.
    Truth(bool),
    /// A named variable: an input, an unknown of a proof, or a local variable.
    Variable(Variable),
    /// The loop index of the nearest enclosing fold: the `i` of `sum(a[i] for i in range(n))`.
    Index,
    /// The loop index of an outer fold, where folds are nested. 1 means the second nearest fold.
    OuterIndex(u32),
    /// An element of a list, which is 0 outside the list.
    At(Column, Term),
    /// `IfElse(c, a, b)` is `a if c else b`, for integers `a` and `b`.
    IfElse(Term, Term, Term),
    /// An operation that is not linear.
    Binary(Op, Term, Term),
    /// The square root, rounded down.
    Root(Term),
    /// The xor of two or more different terms, in order.
    Xor(Vec<Term>),
    /// A sum, xor or maximum over a range.
    Fold(Fold),
    /// The opposite of a condition.
    Not(Term),
    /// Whether all of two or more conditions hold.
    All(Vec<Term>),
    /// Whether any of two or more conditions holds.
    Any(Vec<Term>),
    /// Whether an integer is at most 0.
    AtMostZero(Term),
    /// Whether an integer is 0.
    IsZero(Term),
    /// An ASCII character.
    Letter(u8),
    /// An operator and its operands.
    Apply(Operator, Vec<Term>),
    /// A sequence made from another, item by item.
    Each(Each),
    /// A loop that updates an accumulator at each item, like Python's `functools.reduce`.
    Reduce(Reduce),
    /// A subroutine and its arguments.
    Call(Subroutine, Vec<Term>),
}

/// A named value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Variable {
    /// Where its value comes from.
    pub origin: Origin,
    /// The name under which it is printed.
    pub name: String,
    /// The type of its value.
    pub sort: Sort,
}

/// Where the value of a variable comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Origin {
    /// The argument with this index, among those on which the term is evaluated.
    Input(usize),
    /// The variable is an unknown of a proof, and a [`Model`](crate::Model) may give it a value.
    /// The serial number distinguishes variables that have the same name.
    Unknown(u64),
    /// A loop, a parameter or an assignment.
    Local,
}

/// The operation of a [`Node::Binary`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Op {
    /// `+`. A sum is normally a [`Node::Linear`]; this is used only if a coefficient overflows.
    Add,
    /// `*`
    Multiply,
    /// Python's `//`, and 0 for a divisor of 0.
    Divide,
    /// Python's `%`, and the dividend for a divisor of 0.
    Remainder,
    /// `min`
    Min,
    /// `max`
    Max,
    /// `&`
    BitAnd,
}

/// The sum, xor or maximum of `body` for `i in range(from, to)`, skipping each `i` in `holes`.
/// Within `body`, `i` is [`Node::Index`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fold {
    /// How the elements are combined.
    pub op: FoldOp,
    /// The first index.
    pub from: Term,
    /// One more than the last index.
    pub to: Term,
    /// The indices that are left out.
    pub holes: Vec<Term>,
    /// The element at the current index. Only here does [`Node::Index`] mean this fold's index. In
    /// `from`, `to` and `holes` it means the index of an enclosing fold.
    pub body: Term,
}

/// How a [`Fold`] combines its elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FoldOp {
    /// Their sum.
    Sum,
    /// Their xor.
    Xor,
    /// The greatest, or [`NO_MAXIMUM`] if there is none.
    Max,
}

/// Python's `[body for variables in items if condition]`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Each {
    /// One variable for the item, or one for each column of it.
    pub variables: Vec<Term>,
    /// The sequence that is read.
    pub items: Term,
    /// The filter: an item is skipped unless this holds.
    pub condition: Term,
    /// The value that is computed for each item.
    pub body: Term,
}

/// The last value of `accumulator`, which begins as `start` and becomes `step` at each item.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reduce {
    /// One variable for the item, or one for each column of it.
    pub variables: Vec<Term>,
    /// The sequence that is read.
    pub items: Term,
    /// The variable that holds the result so far.
    pub accumulator: Term,
    /// The result for no items.
    pub start: Term,
    /// The result after one more item.
    pub step: Term,
}

impl Node {
    /// Its operands. They include the body of a fold, but not the body of a called subroutine.
    pub fn children(&self) -> Vec<Term> {
        match self {
            Self::Variable(_) | Self::Truth(_) | Self::Letter(_) => Vec::new(),
            Self::Index | Self::OuterIndex(_) => Vec::new(),
            Self::Linear(_, parts) => parts.iter().map(|part| part.0).collect(),
            Self::At(_, x) | Self::Root(x) | Self::Not(x) => vec![*x],
            Self::AtMostZero(x) | Self::IsZero(x) => vec![*x],
            Self::IfElse(condition, a, b) => vec![*condition, *a, *b],
            Self::Binary(_, a, b) => vec![*a, *b],
            Self::Xor(terms) | Self::All(terms) | Self::Any(terms) => terms.clone(),
            Self::Apply(_, terms) | Self::Call(_, terms) => terms.clone(),
            Self::Fold(fold) => [&[fold.from, fold.to, fold.body], &fold.holes[..]].concat(),
            Self::Each(each) => vec![each.items, each.condition, each.body],
            Self::Reduce(reduce) => vec![reduce.items, reduce.start, reduce.step],
        }
    }

    /// Whether the child at `place` is the body of a fold, which has an index of its own.
    pub(crate) fn binds_index(&self, place: usize) -> bool {
        matches!(self, Self::Fold(_)) && place == 2
    }

    /// The variables to which this node gives a value in the child at `place`.
    pub(crate) fn bound_in(&self, place: usize) -> Vec<Term> {
        match self {
            Self::Each(each) if place > 0 => each.variables.clone(),
            Self::Reduce(reduce) if place == 2 => {
                [&reduce.variables[..], &[reduce.accumulator]].concat()
            }
            _ => Vec::new(),
        }
    }

    /// The type of the node's value. Panics if an operator has operands of the wrong types.
    pub(crate) fn sort(&self) -> Sort {
        match self {
            Self::Variable(variable) => variable.sort,
            Self::Linear(..) | Self::Index | Self::OuterIndex(_) | Self::At(..) => Sort::INTEGER,
            Self::IfElse(..) | Self::Binary(..) | Self::Root(_) => Sort::INTEGER,
            Self::Xor(_) | Self::Fold(_) => Sort::INTEGER,
            Self::Truth(_) | Self::Not(_) | Self::All(_) | Self::Any(_) => Sort::TRUTH,
            Self::AtMostZero(_) | Self::IsZero(_) => Sort::TRUTH,
            Self::Letter(_) => Sort::LETTER,
            Self::Apply(operator, operands) => {
                let sorts = Vec::from_iter(operands.iter().map(|operand| operand.sort()));
                let sort = operator.sort(&sorts);
                sort.unwrap_or_else(|| panic!("{operator:?} does not apply to {sorts:?}"))
            }
            Self::Each(each) => each.body.sort().sequence(),
            Self::Reduce(reduce) => reduce.accumulator.sort(),
            Self::Call(subroutine, _) => subroutine.result(),
        }
    }
}

impl Op {
    /// Its value, or `None` on overflow.
    pub fn apply(self, a: i128, b: i128) -> Option<i128> {
        match self {
            Self::Divide if b == 0 => Some(0),
            Self::Remainder if b == 0 => Some(a),
            _ => self.operator().on_integers(a, b),
        }
    }

    /// The matching operator of written terms. The two differ only for a divisor of 0, where that
    /// operator has no value.
    pub(crate) fn operator(self) -> Operator {
        match self {
            Self::Add => Operator::Add,
            Self::Multiply => Operator::Multiply,
            Self::Divide => Operator::Divide,
            Self::Remainder => Operator::Remainder,
            Self::Min => Operator::Min,
            Self::Max => Operator::Max,
            Self::BitAnd => Operator::BitAnd,
        }
    }
}

impl FoldOp {
    /// The result of a fold over no elements.
    pub fn identity(self) -> i128 {
        if self == Self::Max { NO_MAXIMUM } else { 0 }
    }
}
