//! Interning: a global table holds each distinct term once, and is never freed.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, PoisonError};

use hashbrown::HashMap;

use crate::{Column, Interval, Node, Origin, Sort, Variable};

/// An expression.
///
/// Terms are ordered by height and then by structure, so the order does not depend on which thread
/// made a term first.
#[derive(Clone, Copy)]
pub struct Term(&'static Interned);

/// A node, with cached facts about it.
struct Interned {
    node: Node,
    number: u32,
    sort: Sort,
    height: u32,
    /// How many nested folds must enclose the term to bind every loop index in it: 0 for `n + 1`,
    /// and 1 for the body `a[i]` of a sum over `i`.
    folds_needed: u32,
    choices: u32,
    bounds: Interval,
}

type Terms = HashMap<&'static Node, Term>;

static TABLE: LazyLock<Mutex<Terms>> = LazyLock::new(Mutex::default);

thread_local! {
    /// This thread's cache of `TABLE`, so that finding a term a second time takes no lock.
    static SEEN: RefCell<Terms> = RefCell::default();
    static MADE: Cell<usize> = const { Cell::new(0) };
}

impl Interned {
    fn new(node: Node) -> Self {
        let children = node.children();
        let folds_needed = match node {
            Node::Index => 1,
            Node::OuterIndex(level) => level + 1,
            _ => (children.iter().enumerate())
                .map(|(place, x)| x.0.folds_needed.saturating_sub(node.binds_index(place).into()))
                .fold(0, u32::max),
        };
        let choices = match &node {
            Node::Linear(..) => children.iter().map(|x| x.choices()).fold(1, u32::saturating_mul),
            Node::IfElse(_, a, b) if a.choices() > 0 && b.choices() > 0 => {
                a.choices().saturating_add(b.choices())
            }
            _ => 0,
        };
        Self {
            number: 0,
            sort: node.sort(),
            height: children.iter().map(|child| child.0.height + 1).fold(0, u32::max),
            folds_needed,
            choices,
            bounds: Interval::of(&node, &mut Term::bounds),
            node,
        }
    }
}

impl Term {
    /// The term for `node`, with no simplification.
    pub(crate) fn of(node: Node) -> Self {
        if let Some(known) = SEEN.with_borrow(|seen| seen.get(&node).copied()) {
            return known;
        }
        let weight = 1 + node.children().len() / 8;
        let entry = Interned::new(node);
        let mut table = TABLE.lock().unwrap_or_else(PoisonError::into_inner);
        let term = table.get(&entry.node).copied().unwrap_or_else(|| {
            let term = Self(Box::leak(Box::new(Interned { number: table.len() as u32, ..entry })));
            table.insert(term.node(), term);
            term
        });
        SEEN.with_borrow_mut(|seen| seen.insert(term.node(), term));
        MADE.set(MADE.get() + weight);
        term
    }

    /// How many different terms this thread has made, so that a caller can limit their memory. A
    /// term counts once more for every eight operands.
    pub fn made() -> usize {
        MADE.get()
    }

    /// An unknown integer that differs from every other variable.
    pub fn variable(name: &str) -> Self {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        Self::named(Origin::Unknown(SERIAL.fetch_add(1, Relaxed)), name, Sort::INTEGER)
    }

    pub(crate) fn named(origin: Origin, name: &str, sort: Sort) -> Self {
        Self::of(Node::Variable(Variable { origin, name: name.to_owned(), sort }))
    }

    /// The loop index of the nearest enclosing fold: the `i` of `sum(a[i] for i in range(n))`.
    pub fn index() -> Self {
        Self::of(Node::Index)
    }

    /// The element of `column` at `index`, counted from 0.
    pub fn at(column: Column, index: Self) -> Self {
        Self::of(Node::At(column, index))
    }

    /// An integer constant.
    pub fn int(value: i128) -> Self {
        Self::of(Node::Linear(value, Vec::new()))
    }

    /// True or false.
    pub fn truth(value: bool) -> Self {
        Self::of(Node::Truth(value))
    }

    /// Its outermost operation.
    pub fn node(self) -> &'static Node {
        &self.0.node
    }

    /// A number that no other term has.
    pub fn number(self) -> u32 {
        self.0.number
    }

    /// The type of its value.
    pub fn sort(self) -> Sort {
        self.0.sort
    }

    /// Whether the term uses the loop index of a fold around it. In `sum(a[i] for i in range(n))`,
    /// the body `a[i]` does and the whole sum does not.
    pub fn has_index(self) -> bool {
        self.0.folds_needed > 0
    }

    pub(crate) fn folds_needed(self) -> u32 {
        self.0.folds_needed
    }

    /// If the term only chooses among constants, the number of alternatives: 2 for `5 if c else 7`,
    /// and 1 for a constant. For any other term it is 0.
    pub fn choices(self) -> u32 {
        self.0.choices
    }

    /// Bounds on a normal form that hold for all values of its variables.
    pub fn bounds(self) -> Interval {
        self.0.bounds
    }

    /// Its value, if it is an integer constant.
    pub fn constant(self) -> Option<i128> {
        match self.node() {
            Node::Linear(value, parts) if parts.is_empty() => Some(*value),
            _ => None,
        }
    }

    /// The variable, if it is one.
    pub fn as_variable(self) -> Option<&'static Variable> {
        if let Node::Variable(variable) = self.node() { Some(variable) } else { None }
    }

    /// Whether it is the constant true.
    pub fn is_true(self) -> bool {
        matches!(self.node(), Node::Truth(true))
    }

    /// Whether it is the constant false.
    pub fn is_false(self) -> bool {
        matches!(self.node(), Node::Truth(false))
    }

    /// Whether its value is true or false, rather than a number or a sequence.
    pub fn is_condition(self) -> bool {
        self.sort() == Sort::TRUTH
    }

    /// Whether the term is a variable, an element of a list, or a fold. These are the unknowns of a
    /// proof, to which a [`Model`](crate::Model) can give values.
    pub fn is_unknown(self) -> bool {
        matches!(self.node(), Node::Variable(..) | Node::At(..) | Node::Fold(_))
    }

    /// The term as a constant plus multiples of other terms.
    pub fn linear(self) -> (i128, Vec<(Self, i128)>) {
        match self.node() {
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

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Self) -> Ordering {
        if self == other {
            return Ordering::Equal;
        }
        (self.0.height, self.node()).cmp(&(other.0.height, other.node()))
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{self}`")
    }
}
