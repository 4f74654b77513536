//! The rows of a table, stored by columns.

use std::hash::{BuildHasher, Hash};

use boyi_cases::{Case, Int, Value};
use hashbrown::{DefaultHashBuilder, HashTable};

use super::Cell;

/// An item for each row. A million rows have few distinct items, so each is kept only once.
#[derive(Clone, Debug)]
pub struct Column<T> {
    distinct: Vec<T>,
    /// For each row, an index into `distinct`.
    indices: Vec<u32>,
    index_of: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl<T: Clone + Eq + Hash> Column<T> {
    fn new() -> Self {
        let (index_of, hasher) = Default::default();
        Self { distinct: Vec::new(), indices: Vec::new(), index_of, hasher }
    }

    fn push(&mut self, item: &T) {
        let Self { distinct, indices, index_of, hasher } = self;
        let is_item = |&index: &u32| distinct[index as usize] == *item;
        let index = indices.last().copied().filter(is_item).unwrap_or_else(|| {
            let rehash = |&index: &u32| hasher.hash_one(&distinct[index as usize]);
            let entry = index_of.entry(hasher.hash_one(item), is_item, rehash);
            *entry.or_insert(distinct.len() as u32).get()
        });
        if index as usize == distinct.len() {
            distinct.push(item.clone());
        }
        indices.push(index);
    }

    /// The items that occur, each once.
    pub fn distinct(&self) -> &[T] {
        &self.distinct
    }

    /// Where the item of `row` is in [`distinct`](Self::distinct).
    pub fn index(&self, row: usize) -> usize {
        self.indices[row] as usize
    }

    /// The item of `row`.
    pub fn get(&self, row: usize) -> &T {
        &self.distinct[self.index(row)]
    }
}

#[derive(Clone, Debug)]
pub(super) struct Rows {
    pub(super) fields: Vec<Column<Value>>,
    pub(super) cells: Column<Cell>,
}

impl Rows {
    pub(super) fn new() -> Self {
        Self { fields: Vec::new(), cells: Column::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.cells.indices.len()
    }

    pub(super) fn case(&self, row: usize) -> Case {
        Case::new(self.fields.iter().map(|column| column.get(row).clone()).collect())
    }
}

impl Extend<(Case, Cell)> for Rows {
    fn extend<I: IntoIterator<Item = (Case, Cell)>>(&mut self, rows: I) {
        for (case, cell) in rows {
            self.fields.resize_with(case.values().len(), Column::new);
            for (column, value) in self.fields.iter_mut().zip(case.values()) {
                column.push(value);
            }
            self.cells.push(&cell);
        }
    }
}

/// The integer in `value`, which must come from a table whose fields are all integers.
pub(super) fn coordinate(value: &Value) -> Int {
    let Value::Int(x) = value else { unreachable!("coordinates are integers") };
    *x
}
