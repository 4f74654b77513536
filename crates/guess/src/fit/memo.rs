//! Remembers the values of terms, so that each is computed once for each different argument.
//!
//! This pays off because small cases have short lists, so thousands of expressions such as
//! `sorted(a)[1:]` give the same few lists. Also, a fit that is repeated with a few more examples
//! needs nearly the same values.

use std::cell::RefCell;

use boyi_cases::Int;
use boyi_term::{Datum, Origin, Written};
use hashbrown::HashMap;

use crate::effort::Effort;

/// Everything is forgotten when there are more values than this, which is some 100 MB.
const MAX_RESULTS: usize = 3_000_000;
/// What is charged to the budget: `LOOKUP_OPERATIONS` for a look-up, and `OPERATIONS_PER_NUMBER`
/// for each number that an evaluation reads.
const LOOKUP_OPERATIONS: usize = 4;
const OPERATIONS_PER_NUMBER: usize = 24;

/// The id of an interned value. Equal values have equal handles.
pub(super) type Handle = u32;

#[derive(Default)]
struct Values {
    all: Vec<Datum>,
    handles: HashMap<Datum, Handle>,
}

impl Values {
    fn handle(&mut self, datum: Datum) -> Handle {
        *self.handles.entry(datum).or_insert_with_key(|datum| {
            self.all.push(datum.clone());
            (self.all.len() - 1) as Handle
        })
    }
}

/// A hash of the values that `columns` have at `place`.
pub(super) fn row_key(columns: &[&[Handle]], place: usize) -> u64 {
    columns.iter().fold(0, |key, column| {
        (key ^ u64::from(column[place])).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    })
}

/// The values of one term, by the handles of the inputs that it reads.
type Results = HashMap<[Handle; 2], Handle>;

#[derive(Default)]
pub(crate) struct Memo {
    values: RefCell<Values>,
    results: RefCell<HashMap<Written, Results>>,
}

impl Memo {
    /// Empties the cache if it has more than `MAX_RESULTS` entries. No earlier handle may be used
    /// after this.
    pub(super) fn trim(&self) {
        if self.results.borrow().values().map(Results::len).sum::<usize>() > MAX_RESULTS {
            self.values.take();
            self.results.take();
        }
    }

    pub(super) fn handles(&self, data: impl Iterator<Item = Datum>) -> Vec<Handle> {
        let mut values = self.values.borrow_mut();
        data.map(|datum| values.handle(datum)).collect()
    }

    /// What `read` makes of the value of each of `handles`.
    pub(super) fn read<T>(&self, handles: &[Handle], read: impl Fn(&Datum) -> T) -> Vec<T> {
        let values = self.values.borrow();
        handles.iter().map(|&handle| read(&values.all[handle as usize])).collect()
    }

    /// The value of `term` on every `step`th example, unless it fails on one. `inputs` has the
    /// values of each input on all the examples.
    pub(super) fn evaluate(
        &self,
        term: Written,
        inputs: &[Vec<Handle>],
        step: usize,
        effort: &Effort,
    ) -> Option<Vec<Handle>> {
        let place_of = |symbol: boyi_term::Term| match symbol.as_variable()?.origin {
            Origin::Input(place) => Some(place),
            _ => None,
        };
        let places = Vec::from_iter(term.symbols().into_iter().filter_map(place_of));
        let (mut values, mut results) = (self.values.borrow_mut(), self.results.borrow_mut());
        let results = results.entry(term).or_default();
        let mut row = vec![Datum::Int(0); inputs.len()];
        let mut found = Vec::with_capacity(inputs[0].len());
        effort.spend(LOOKUP_OPERATIONS * inputs[0].len() / step);
        for example in (0..inputs[0].len()).step_by(step) {
            let key = match places[..] {
                [a] => [inputs[a][example]; 2],
                [a, b] => [inputs[a][example], inputs[b][example]],
                _ => {
                    let all = places.iter().map(|&place| Int::from(inputs[place][example]));
                    [values.handle(Vec::from_iter(all).into()); 2]
                }
            };
            if let Some(&known) = results.get(&key) {
                found.push(known);
                continue;
            }
            for &place in &places {
                row[place] = values.all[inputs[place][example] as usize].clone();
                effort.spend(OPERATIONS_PER_NUMBER * (2 + row[place].length().unwrap_or(0)));
            }
            let handle = values.handle(term.evaluate(&row)?);
            results.insert(key, handle);
            found.push(handle);
        }
        Some(found)
    }
}
