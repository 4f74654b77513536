//! What a term is, and the table that holds them.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::rc::Rc;

use hashbrown::HashMap;

/// The maximum of no numbers. It lies below every bound that a format can declare.
pub const NO_MAXIMUM: i128 = -(1 << 122);

/// An integer or a truth value. It cannot leave its thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32, PhantomData<*const ()>);

/// An unknown list of integers, named by a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Column(pub Term);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// A constant plus multiples of other terms, which are in order and not linear themselves.
    Linear(i128, Vec<(Term, i128)>),
    /// An unknown integer: a serial number, and a name for people.
    Variable(usize, String),
    /// The variable of the nearest enclosing fold.
    Index,
    At(Column, Term),
    IfElse(Term, Term, Term),
    Binary(Op, Term, Term),
    Root(Term),
    /// Two or more different terms, in order.
    Xor(Vec<Term>),
    Fold(Fold),
    Truth(bool),
    Not(Term),
    All(Vec<Term>),
    Any(Vec<Term>),
    AtMostZero(Term),
    IsZero(Term),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Only where a coefficient of the linear form would overflow.
    Add,
    Multiply,
    Divide,
    Remainder,
    Min,
    Max,
    BitAnd,
}

/// `body` combined over every [`Node::Index`] from `from` up to `to`, except the `holes`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fold {
    pub op: FoldOp,
    pub from: Term,
    pub to: Term,
    pub holes: Vec<Term>,
    pub body: Term,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FoldOp {
    Sum,
    Xor,
    Max,
}

impl Node {
    /// The terms directly below, a fold's body included.
    pub fn children(&self) -> Vec<Term> {
        match self {
            Self::Variable(..) | Self::Index | Self::Truth(_) => Vec::new(),
            Self::Linear(_, parts) => parts.iter().map(|part| part.0).collect(),
            Self::At(_, x) | Self::Root(x) | Self::Not(x) => vec![*x],
            Self::AtMostZero(x) | Self::IsZero(x) => vec![*x],
            Self::IfElse(condition, a, b) => vec![*condition, *a, *b],
            Self::Binary(_, a, b) => vec![*a, *b],
            Self::Xor(terms) | Self::All(terms) | Self::Any(terms) => terms.clone(),
            Self::Fold(fold) => [&[fold.from, fold.to, fold.body], &fold.holes[..]].concat(),
        }
    }
}

struct Entry {
    node: Rc<Node>,
    has_index: bool,
    /// How many constants it chooses among, if that is all it does; else 0.
    choices: u32,
    /// Its least and greatest value, once asked for.
    extremes: Option<(i128, i128)>,
}

#[derive(Default)]
struct Table {
    entries: Vec<Entry>,
    numbers: HashMap<Rc<Node>, Term>,
}

thread_local!(static TABLE: RefCell<Table> = RefCell::default());

impl Term {
    /// The term for `node`, with no simplification.
    pub(super) fn of(node: Node) -> Self {
        if let Some(known) = TABLE.with_borrow(|table| table.numbers.get(&node).copied()) {
            return known;
        }
        let has_index = match &node {
            Node::Index => true,
            Node::Fold(_) => false,
            other => other.children().iter().any(|child| child.has_index()),
        };
        let choices = match &node {
            Node::Linear(_, parts) => {
                parts.iter().fold(1u32, |product, part| product.saturating_mul(part.0.choices()))
            }
            Node::IfElse(_, a, b) if a.choices() > 0 && b.choices() > 0 => {
                a.choices().saturating_add(b.choices())
            }
            _ => 0,
        };
        TABLE.with_borrow_mut(|table| {
            let (term, node) = (Self(table.entries.len() as u32, PhantomData), Rc::new(node));
            table.numbers.insert(node.clone(), term);
            table.entries.push(Entry { node, has_index, choices, extremes: None });
            term
        })
    }

    /// How many terms this thread has made.
    pub fn made() -> usize {
        TABLE.with_borrow(|table| table.entries.len())
    }

    /// A variable that differs from every other.
    pub fn variable(name: &str) -> Self {
        Self::of(Node::Variable(Self::made(), name.to_owned()))
    }

    pub fn index() -> Self {
        Self::of(Node::Index)
    }

    pub fn at(column: Column, index: Self) -> Self {
        Self::of(Node::At(column, index))
    }

    pub fn int(value: i128) -> Self {
        Self::of(Node::Linear(value, Vec::new()))
    }

    pub fn truth(value: bool) -> Self {
        Self::of(Node::Truth(value))
    }

    fn entry<T>(self, read: impl FnOnce(&Entry) -> T) -> T {
        TABLE.with_borrow(|table| read(&table.entries[self.0 as usize]))
    }

    pub fn node(self) -> Rc<Node> {
        self.entry(|entry| entry.node.clone())
    }

    pub fn number(self) -> u32 {
        self.0
    }

    /// Whether [`Node::Index`] occurs in it outside any fold.
    pub fn has_index(self) -> bool {
        self.entry(|entry| entry.has_index)
    }

    /// How many constants it chooses among, if that is all it does; else 0.
    pub fn choices(self) -> u32 {
        self.entry(|entry| entry.choices)
    }

    pub(super) fn extremes(self, compute: impl FnOnce() -> (i128, i128)) -> (i128, i128) {
        self.entry(|entry| entry.extremes).unwrap_or_else(|| {
            let extremes = compute();
            TABLE.with_borrow_mut(|table| table.entries[self.0 as usize].extremes = Some(extremes));
            extremes
        })
    }

    pub fn constant(self) -> Option<i128> {
        self.entry(|entry| match &*entry.node {
            Node::Linear(value, parts) if parts.is_empty() => Some(*value),
            _ => None,
        })
    }

    pub fn is_true(self) -> bool {
        self.entry(|entry| *entry.node == Node::Truth(true))
    }

    pub fn is_false(self) -> bool {
        self.entry(|entry| *entry.node == Node::Truth(false))
    }

    pub fn is_condition(self) -> bool {
        use Node::{All, Any, AtMostZero, IsZero, Not, Truth};
        matches!(*self.node(), Truth(_) | Not(_) | All(_) | Any(_) | AtMostZero(_) | IsZero(_))
    }

    /// Whether a model gives its value: a variable, or what depends on a list of unknown length.
    pub fn is_unknown(self) -> bool {
        matches!(*self.node(), Node::Variable(..) | Node::At(..) | Node::Fold(_))
    }

    /// It as a constant plus multiples of other terms.
    pub fn linear(self) -> (i128, Vec<(Self, i128)>) {
        match &*self.node() {
            Node::Linear(constant, parts) => (*constant, parts.clone()),
            _ => (0, vec![(self, 1)]),
        }
    }
}

impl From<i128> for Term {
    fn from(value: i128) -> Self {
        Self::int(value)
    }
}

impl Op {
    /// `None` on overflow.
    pub fn apply(self, a: i128, b: i128) -> Option<i128> {
        let rounds_up = || a % b != 0 && (a < 0) != (b < 0);
        match self {
            Self::Add => a.checked_add(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide if b == 0 => Some(0),
            Self::Divide => Some(a.checked_div(b)? - i128::from(rounds_up())),
            Self::Remainder if b == 0 => Some(a),
            Self::Remainder => Some(a.checked_rem(b)? + if rounds_up() { b } else { 0 }),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::BitAnd => Some(a & b),
        }
    }
}

impl FoldOp {
    /// The fold of nothing.
    pub fn identity(self) -> i128 {
        if self == Self::Max { NO_MAXIMUM } else { 0 }
    }
}
