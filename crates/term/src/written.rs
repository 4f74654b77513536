//! Terms that are built exactly as they are written.

use std::fmt;
use std::ops::{Add, BitAnd, BitOr, BitXor, Deref, Div, Mul, Neg, Not, Rem, Shl, Shr, Sub};

use crate::{Each, Node, Operator, Origin, Reduce, Sort, Term};

/// A term whose operators and methods simplify nothing.
///
/// `/` and `%` round down, as in Python. `&`, `|` and `!` are `and`, `or` and `not` on conditions,
/// and the first two are bitwise on integers. A method panics on an operand of the wrong type; see
/// [`Operator::sort`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Written(pub Term);

/// Methods that apply an operator to the term alone.
macro_rules! unary {
    ($($name:ident: $operator:ident,)*) => {$(
        #[doc = concat!("[`Operator::", stringify!($operator), "`] of it.")]
        pub fn $name(self) -> Self {
            Self::apply(Operator::$operator, &[self])
        }
    )*};
}

/// Methods that apply an operator to the term and another.
macro_rules! binary {
    ($($name:ident: $operator:ident,)*) => {$(
        #[doc = concat!("[`Operator::", stringify!($operator), "`] of it and `other`.")]
        pub fn $name(self, other: impl Into<Self>) -> Self {
            Self::apply(Operator::$operator, &[self, other.into()])
        }
    )*};
}

/// Implements Rust's operators. Each entry names the `Operator` for numbers, and then the one for
/// two truth values.
macro_rules! overload {
    ($($name:ident::$method:ident: $on_numbers:ident, $on_truths:ident;)*) => {$(
        impl<T: Into<Self>> $name<T> for Written {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                let operands = [self, other.into()];
                let are_truths = operands.iter().all(|operand| operand.is_condition());
                let operator = [Operator::$on_numbers, Operator::$on_truths][usize::from(are_truths)];
                Self::apply(operator, &operands)
            }
        }
    )*};
}

pub(crate) fn terms(written: &[Written]) -> Vec<Term> {
    written.iter().map(|written| written.0).collect()
}

/// The `variables` of a loop over `items`. Panics unless their types match those of the items.
pub(crate) fn loop_variables(variables: &[Written], items: Written) -> Vec<Term> {
    let item = items.sort().item();
    let expected = match (variables.len(), items.node()) {
        (2, Node::Apply(Operator::Zip, lists)) => lists.iter().map(|x| x.sort().item()).collect(),
        (2, Node::Apply(Operator::Enumerate, lists)) => {
            vec![Some(Sort::INTEGER), lists[0].sort().item()]
        }
        (0 | 1, _) => vec![item],
        (columns, _) => vec![item.and_then(Sort::item); columns],
    };
    let sorts = variables.iter().map(|x| x.as_variable().map(|variable| variable.sort));
    assert!(item.is_some() && sorts.eq(expected), "{variables:?} cannot run over {items}");
    terms(variables)
}

impl Written {
    /// A variable for the argument with index `place`, among those on which a term is evaluated.
    pub fn input(place: usize, name: &str, sort: Sort) -> Self {
        Self(Term::named(Origin::Input(place), name, sort))
    }

    /// A variable for a loop or a subroutine. Two with one name and type are the same variable.
    pub fn local(name: &str, sort: Sort) -> Self {
        Self(Term::named(Origin::Local, name, sort))
    }

    /// An integer constant.
    pub fn int(value: i128) -> Self {
        Self(Term::int(value))
    }

    /// True or false.
    pub fn truth(value: bool) -> Self {
        Self(Term::truth(value))
    }

    /// An ASCII character.
    pub fn letter(code: u8) -> Self {
        Self(Term::of(Node::Letter(code)))
    }

    /// The letters of `word`, which is ASCII.
    pub fn word(word: &str) -> Self {
        Self::apply(Operator::List(Sort::LETTER), &Vec::from_iter(word.bytes().map(Self::letter)))
    }

    /// A sequence of `items`, which have one type. With no items it is a list of integers.
    pub fn list(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        let items: Vec<Self> = items.into_iter().map(Into::into).collect();
        Self::apply(Operator::List(items.first().map_or(Sort::INTEGER, |x| x.sort())), &items)
    }

    /// The empty sequence of type `sort`.
    pub fn empty(sort: Sort) -> Self {
        Self::apply(Operator::List(sort.item().expect("only a sequence can be empty")), &[])
    }

    /// The integers from `from` up to `to`, which is left out.
    pub fn range(from: impl Into<Self>, to: impl Into<Self>) -> Self {
        Self::apply(Operator::Range, &[from.into(), to.into()])
    }

    /// `operator` on `operands`.
    pub fn apply(operator: Operator, operands: &[Self]) -> Self {
        Self(Term::of(Node::Apply(operator, terms(operands))))
    }

    unary! {
        abs: Abs,
        root: Root,
        bit_length: BitLength,
        one_bits: OneBits,
        length: Length,
        reversed: Reversed,
        sorted: Sorted,
        distinct: Distinct,
        flattened: Flatten,
        enumerate: Enumerate,
        sum: Sum,
        xor_all: XorAll,
        minimum: Minimum,
        maximum: Maximum,
        any: Any,
        all: All,
    }

    binary! {
        power: Power,
        least: Min,
        greatest: Max,
        gcd: Gcd,
        equals: Equal,
        differs: Unequal,
        below: Below,
        at_most: AtMost,
        above: Above,
        at_least: AtLeast,
        among: Among,
        at: Item,
        back: Back,
        skip: Skip,
        take: Take,
        every: Every,
        concat: Concat,
        repeat: Repeat,
        zip: Zip,
        count_of: Count,
        place_of: Place,
    }

    /// `a` where this condition holds, and else `b`.
    pub fn if_else(self, a: impl Into<Self>, b: impl Into<Self>) -> Self {
        Self::apply(Operator::Choose, &[self, a.into(), b.into()])
    }

    /// Python's `[body for variables in self]`. Several variables take the columns of each row.
    pub fn each(self, variables: &[Self], body: impl Into<Self>) -> Self {
        self.each_if(variables, Self::truth(true), body)
    }

    /// Python's `[body for variables in self if condition]`.
    pub fn each_if(self, variables: &[Self], condition: Self, body: impl Into<Self>) -> Self {
        assert!(condition.is_condition(), "{condition} is no condition");
        Self(Term::of(Node::Each(Each {
            variables: loop_variables(variables, self),
            items: self.0,
            condition: condition.0,
            body: body.into().0,
        })))
    }

    /// The last value of `accumulator`, which begins as `start` and becomes `step` at each item.
    pub fn reduce(
        self,
        variables: &[Self],
        accumulator: Self,
        start: impl Into<Self>,
        step: Self,
    ) -> Self {
        let (start, sort) = (start.into(), accumulator.as_variable().map(|own| own.sort));
        assert!(sort == Some(start.sort()) && sort == Some(step.sort()), "the sorts differ");
        Self(Term::of(Node::Reduce(Reduce {
            variables: loop_variables(variables, self),
            items: self.0,
            accumulator: accumulator.0,
            start: start.0,
            step: step.0,
        })))
    }

    /// The opposite of a condition, as a person would write it: `a <= b` for `a > b`.
    pub fn negated(self) -> Self {
        let (operator, operands) = match self.node() {
            Node::Truth(value) => return Self::truth(!value),
            Node::Apply(operator, operands) => (*operator, operands),
            _ => return !self,
        };
        let negated = |place: usize| Self(operands[place]).negated();
        match (operator, operands[0].node()) {
            (Operator::Not, _) => Self(operands[0]),
            (Operator::And, _) => negated(0) | negated(1),
            (Operator::Or, _) => negated(0) & negated(1),
            (Operator::Any | Operator::All, Node::Each(each)) => {
                let body = Self(each.body).negated().0;
                let opposites = Self(Term::of(Node::Each(Each { body, ..each.clone() })));
                if operator == Operator::Any { opposites.all() } else { opposites.any() }
            }
            _ => match operator.opposite() {
                Some(opposite) => Self(Term::of(Node::Apply(opposite, operands.clone()))),
                None => !self,
            },
        }
    }
}

overload! {
    Add::add: Add, Add;
    Sub::sub: Subtract, Subtract;
    Mul::mul: Multiply, Multiply;
    Div::div: Divide, Divide;
    Rem::rem: Remainder, Remainder;
    Shl::shl: ShiftLeft, ShiftLeft;
    Shr::shr: ShiftRight, ShiftRight;
    BitAnd::bitand: BitAnd, And;
    BitOr::bitor: BitOr, Or;
    BitXor::bitxor: BitXor, Unequal;
}

impl Neg for Written {
    type Output = Self;

    fn neg(self) -> Self {
        Self::apply(Operator::Negate, &[self])
    }
}

impl Not for Written {
    type Output = Self;

    fn not(self) -> Self {
        Self::apply(Operator::Not, &[self])
    }
}

impl Deref for Written {
    type Target = Term;

    fn deref(&self) -> &Term {
        &self.0
    }
}

impl From<i128> for Written {
    fn from(value: i128) -> Self {
        Self::int(value)
    }
}

impl From<Term> for Written {
    fn from(term: Term) -> Self {
        Self(term)
    }
}

impl From<Written> for Term {
    fn from(written: Written) -> Self {
        written.0
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
