//! One test case, and how cases are ordered from small to large.

use std::cmp::Ordering;

/// The integers of an input: wide enough for all of `u64` and `i64`.
pub type Int = i128;

/// The value of one field.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Value {
    /// An integer.
    Int(Int),
    /// A list of integers.
    Ints(Vec<Int>),
    /// A word.
    Str(String),
    /// Lines that each hold the same fields.
    Rows(Vec<Vec<Value>>),
    /// The edges of a tree, with vertices numbered from 1.
    Tree(Vec<(usize, usize)>),
}

/// The values of a format's fields, in the order declared. Smaller cases sort first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub(crate) values: Vec<Value>,
}

/// How large an input is: fewest values first, then the least sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    values: usize,
    sum: u128,
}

impl Size {
    /// The size of a whole input.
    pub fn of(cases: &[Case]) -> Self {
        let mut size = Self::default();
        cases.iter().for_each(|case| size.add_all(&case.values));
        size
    }

    /// How many numbers and letters there are.
    pub fn values(self) -> usize {
        self.values
    }

    fn add(&mut self, magnitude: u128) {
        self.values += 1;
        self.sum = self.sum.saturating_add(magnitude);
    }

    fn add_all(&mut self, values: &[Value]) {
        for value in values {
            match value {
                Value::Int(x) => self.add(x.unsigned_abs()),
                Value::Ints(list) => list.iter().for_each(|x| self.add(x.unsigned_abs())),
                Value::Str(word) => word.chars().for_each(|letter| self.add(letter.into())),
                Value::Rows(rows) => rows.iter().for_each(|row| self.add_all(row)),
                Value::Tree(edges) => {
                    edges.iter().flat_map(|&(u, v)| [u, v]).for_each(|v| self.add(v as u128));
                }
            }
        }
    }
}

impl Case {
    /// A draft, which [`Format::fit`](crate::Format::fit) makes legal.
    pub fn new(values: Vec<Value>) -> Self {
        Self { values }
    }

    /// A draft whose fields are all integers.
    pub fn of_ints(ints: impl IntoIterator<Item = Int>) -> Self {
        Self::new(ints.into_iter().map(Value::Int).collect())
    }

    /// The value of each field.
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// How large the case is.
    pub fn size(&self) -> Size {
        Size::of(std::slice::from_ref(self))
    }

    /// The integer in field number `field`. Panics if that field is of another kind.
    pub fn int(&self, field: usize) -> Int {
        let Value::Int(x) = self.values[field] else { panic!("field {field} is not an integer") };
        x
    }

    /// The list in field number `field`. Panics if that field is of another kind.
    pub fn ints(&self, field: usize) -> &[Int] {
        let Value::Ints(list) = &self.values[field] else { panic!("field {field} is not a list") };
        list
    }

    /// The word in field number `field`. Panics if that field is of another kind.
    pub fn word(&self, field: usize) -> &str {
        let Value::Str(word) = &self.values[field] else { panic!("field {field} is not a word") };
        word
    }
}

impl Ord for Case {
    fn cmp(&self, other: &Self) -> Ordering {
        self.size().cmp(&other.size()).then_with(|| self.values.cmp(&other.values))
    }
}

impl PartialOrd for Case {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
