//! The types of terms, which are called sorts, and the values that terms take.

use std::sync::Arc;

/// How to read a single value. Integers, truth values and letters are all stored as numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    /// An integer.
    Integer,
    /// False as 0, and true as 1.
    Truth,
    /// The ASCII character with that code.
    Letter,
}

/// The type of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sort {
    /// What the innermost numbers stand for.
    pub scalar: Scalar,
    /// 0 for one number, 1 for a sequence of numbers, and 2 for a sequence of sequences.
    pub depth: u8,
}

impl Sort {
    /// An integer.
    pub const INTEGER: Self = Self { scalar: Scalar::Integer, depth: 0 };
    /// True or false.
    pub const TRUTH: Self = Self { scalar: Scalar::Truth, depth: 0 };
    /// One letter.
    pub const LETTER: Self = Self { scalar: Scalar::Letter, depth: 0 };
    /// A sequence of integers.
    pub const LIST: Self = Self::INTEGER.sequence();
    /// A sequence of letters.
    pub const WORD: Self = Self::LETTER.sequence();
    /// Rows of integers, such as edges or the neighbours of each vertex.
    pub const TABLE: Self = Self::LIST.sequence();
    /// Rows of letters.
    pub const GRID: Self = Self::WORD.sequence();

    /// The type of a sequence whose items have this type.
    pub const fn sequence(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    /// The type of an item, if this is the type of a sequence.
    pub fn item(self) -> Option<Self> {
        Some(Self { depth: self.depth.checked_sub(1)?, ..self })
    }

    /// Whether it has items.
    pub fn is_sequence(self) -> bool {
        self.depth > 0
    }
}

/// The value of a term. A clone shares the items.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Datum {
    /// An integer, a truth value as 0 or 1, or a letter as its ASCII code.
    Int(i128),
    /// A sequence of integers, truth values or letters.
    List(Arc<Vec<i128>>),
    /// A sequence of sequences.
    Rows(Arc<Vec<Datum>>),
}

impl Datum {
    /// The number, if it is one.
    pub fn int(&self) -> Option<i128> {
        if let Self::Int(x) = self { Some(*x) } else { None }
    }

    /// The items, if it is a sequence of numbers.
    pub fn list(&self) -> Option<&[i128]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// The rows, if it is a sequence of sequences.
    pub fn rows(&self) -> Option<&[Self]> {
        if let Self::Rows(rows) = self { Some(rows) } else { None }
    }

    /// How many items it has, if it is a sequence.
    pub fn length(&self) -> Option<usize> {
        self.list().map(<[_]>::len).or_else(|| self.rows().map(<[_]>::len))
    }

    /// The item at `place`, counted from 0.
    pub fn item(&self, place: usize) -> Option<Self> {
        match self {
            Self::Int(_) => None,
            Self::List(items) => items.get(place).copied().map(Self::Int),
            Self::Rows(rows) => rows.get(place).cloned(),
        }
    }

    /// The sequence of `items`, which have the type `item`. `None` if any of them is `None`.
    pub(crate) fn sequence(item: Sort, items: impl Iterator<Item = Option<Self>>) -> Option<Self> {
        if item.is_sequence() {
            items.collect::<Option<Vec<_>>>().map(Self::from)
        } else {
            items.map(|item| item?.int()).collect::<Option<Vec<_>>>().map(Self::from)
        }
    }

    /// The sequence of its items at `places`.
    pub(crate) fn picked(&self, places: impl Iterator<Item = usize>) -> Option<Self> {
        match self {
            Self::Int(_) => None,
            Self::List(items) => Some(Vec::from_iter(places.map(|i| items[i])).into()),
            Self::Rows(rows) => Some(Vec::from_iter(places.map(|i| rows[i].clone())).into()),
        }
    }
}

impl From<i128> for Datum {
    fn from(number: i128) -> Self {
        Self::Int(number)
    }
}

impl From<bool> for Datum {
    fn from(truth: bool) -> Self {
        Self::Int(truth.into())
    }
}

impl From<Vec<i128>> for Datum {
    fn from(items: Vec<i128>) -> Self {
        Self::List(items.into())
    }
}

impl From<&str> for Datum {
    fn from(word: &str) -> Self {
        Vec::from_iter(word.bytes().map(i128::from)).into()
    }
}

impl From<Vec<Self>> for Datum {
    fn from(rows: Vec<Self>) -> Self {
        Self::Rows(rows.into())
    }
}
