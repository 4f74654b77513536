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
    /// A list of integers, or the parents of vertices 2 and up.
    Ints(Vec<Int>),
    /// A word.
    Str(String),
    /// Lines of values. A tagged row starts with its tag, and a row of a grid is one list or word.
    Rows(Vec<Vec<Value>>),
    /// A graph or a tree.
    Graph {
        /// How many vertices there are. They are numbered from 1.
        vertices: usize,
        /// The edges, in the order of their lines.
        edges: Vec<Edge>,
    },
}

/// One line of a graph.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Edge {
    /// The first vertex, which a directed edge leaves.
    pub u: usize,
    /// The second vertex.
    pub v: usize,
    /// The integer or word that ends the line, if the graph has weights. The box halves the size of
    /// an edge that has none.
    pub weight: Option<Box<Value>>,
}

impl Edge {
    /// Its weight, as a list of at most one value.
    pub fn weights(&self) -> &[Value] {
        self.weight.as_deref().map(std::slice::from_ref).unwrap_or_default()
    }

    /// Like [`Self::weights`], to be changed.
    pub fn weights_mut(&mut self) -> &mut [Value] {
        self.weight.as_deref_mut().map(std::slice::from_mut).unwrap_or_default()
    }

    pub(crate) fn ends(&self) -> (usize, usize) {
        (self.u, self.v)
    }
}

/// The values of a format's fields, in the order declared. Smaller cases sort first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub(crate) values: Vec<Value>,
}

/// How large an input is. Sizes compare by the count of values, and then by the sum of their
/// magnitudes.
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

    /// The [`values`](Self::values) of a whole input, without reading its lists.
    pub fn values_of(cases: &[Case]) -> usize {
        cases.iter().map(Case::value_count).sum()
    }

    pub(crate) fn of_value(value: &Value) -> Self {
        let mut size = Self::default();
        size.add_all(std::slice::from_ref(value));
        size
    }

    /// How many numbers and letters there are.
    pub fn values(self) -> usize {
        self.values
    }

    fn add(&mut self, magnitudes: impl IntoIterator<Item = u128>) {
        *self = magnitudes.into_iter().fold(*self, |size, magnitude| Self {
            values: size.values + 1,
            sum: size.sum.saturating_add(magnitude),
        });
    }

    fn add_all(&mut self, values: &[Value]) {
        for value in values {
            match value {
                Value::Int(x) => self.add([x.unsigned_abs()]),
                Value::Ints(list) => self.add(list.iter().map(|x| x.unsigned_abs())),
                Value::Str(word) => self.add(word.chars().map(u128::from)),
                Value::Rows(rows) => rows.iter().for_each(|row| self.add_all(row)),
                Value::Graph { edges, .. } => {
                    for edge in edges {
                        self.add([edge.u as u128, edge.v as u128]);
                        self.add_all(edge.weights());
                    }
                }
            }
        }
    }
}

impl Case {
    /// A draft: a case that need not be legal. [`Format::fit`](crate::Format::fit) makes it legal.
    pub fn new(values: Vec<Value>) -> Self {
        Self { values }
    }

    /// A case whose fields are all integers. It need not be legal.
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

    /// How many numbers and letters it has.
    pub fn value_count(&self) -> usize {
        let count = |value: &Value| match value {
            Value::Int(_) => 1,
            Value::Ints(list) => list.len(),
            Value::Str(_) | Value::Rows(_) | Value::Graph { .. } => Size::of_value(value).values,
        };
        self.values.iter().map(count).sum()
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

    /// The lines in field number `field`. Panics unless that field is rows or a grid.
    pub fn rows(&self, field: usize) -> &[Vec<Value>] {
        let Value::Rows(rows) = &self.values[field] else { panic!("field {field} has no rows") };
        rows
    }

    /// The edges in field number `field`. Panics unless that field is a graph or a tree.
    pub fn edges(&self, field: usize) -> &[Edge] {
        let Value::Graph { edges, .. } = &self.values[field] else {
            panic!("field {field} is not a graph")
        };
        edges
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
