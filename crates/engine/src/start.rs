//! The position that a case starts from, as plain data.

use boyi_cases::Int;

/// A position, or a piece of one. Equal positions of one game give equal data.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Datum {
    /// An integer, or a truth value as 0 or 1.
    Int(Int),
    /// A string.
    Text(String),
    /// A tuple or a list.
    List(Vec<Datum>),
    /// A set, in ascending order.
    Set(Vec<Datum>),
}

/// The first position of a case.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StartPosition {
    /// One position.
    Whole(Datum),
    /// Independent parts, of which a move changes one.
    Sum(Vec<Datum>),
}
