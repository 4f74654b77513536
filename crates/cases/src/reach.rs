//! Records the greatest value of each field over many cases, to compare with its declared limit.

use crate::expr::MAX_BOUND;
use crate::{Case, Field, Format, Int, Kind, Value};

/// How near one field came to its declared upper limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reach {
    /// The field's name; for a word, `|name|`, as statements write its length.
    pub name: String,
    /// Whether this is a length or a count, and not a value.
    pub is_length: bool,
    /// The greatest number or length that the field held.
    pub reached: Int,
    /// The greatest that it can hold in any case.
    pub limit: Int,
}

/// The greatest number or length that each field has held, over the cases recorded.
///
/// ```
/// use boyi_cases::{Expr, Field, Format, Maxima, Tests};
///
/// let line = vec![Field::int("n", 1, 200_000), Field::int("k", 1, Expr::field("n"))];
/// let format = Format::new(Tests::Single, vec![line])?;
/// let mut maxima = Maxima::default();
/// maxima.record(&format, &format.parse("3 2").unwrap()[0]);
/// let k = &maxima.reach(&format)[1];
/// assert_eq!((k.name.as_str(), k.reached, k.limit), ("k", 2, 200_000));
/// # Ok::<(), boyi_cases::FormatError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Maxima {
    by_slot: Vec<Option<Int>>,
}

impl Maxima {
    /// Records the numbers and lengths of one case of `format`.
    pub fn record(&mut self, format: &Format, case: &Case) {
        self.by_slot.resize(format.spans.len(), None);
        self.record_line(&format.fields, &case.values);
    }

    /// Adds everything that `other` has recorded.
    pub fn merge(&mut self, other: &Self) {
        self.by_slot.resize(self.by_slot.len().max(other.by_slot.len()), None);
        self.by_slot.iter_mut().zip(&other.by_slot).for_each(|(own, x)| *own = (*own).max(*x));
    }

    /// How far each field reached, in the order declared. A field is left out if it never held a
    /// value, cannot vary, or has no known upper limit. Fields with the same name and limit are
    /// merged.
    pub fn reach(&self, format: &Format) -> Vec<Reach> {
        let mut all: Vec<Reach> = Vec::new();
        for (field, reached) in format.all_fields().into_iter().zip(&self.by_slot) {
            let span = format.spans[field.slot];
            let Some(reached) = reached.filter(|_| span.lo < span.hi && span.hi < MAX_BOUND) else {
                continue;
            };
            let (name, is_length) = match &field.kind {
                // A word of fixed length `n` is covered by the entry for `n`.
                Kind::Str { shortest, longest, .. } if shortest == longest => continue,
                Kind::Str { .. } => (format!("|{}|", field.name), true),
                Kind::Int { .. } | Kind::Ints { .. } => (field.name.clone(), field.is_length),
                Kind::Rows { .. }
                | Kind::Graph { .. }
                | Kind::Parents { .. }
                | Kind::Grid { .. }
                | Kind::TaggedRows { .. } => continue,
            };
            let limit = span.hi.min(field.sum_cap.filter(|_| span.lo >= 0).unwrap_or(span.hi));
            match all.iter_mut().find(|other| other.name == name && other.limit == limit) {
                Some(twin) => twin.reached = twin.reached.max(reached),
                None => all.push(Reach { name, is_length, reached, limit }),
            }
        }
        all
    }

    fn record_line(&mut self, fields: &[Field], values: &[Value]) {
        for (field, value) in fields.iter().zip(values) {
            let greatest = match value {
                Value::Int(x) => Some(*x),
                Value::Ints(list) => list.iter().copied().max(),
                Value::Str(word) => Some(word.chars().count() as Int),
                Value::Rows(_) | Value::Graph { .. } => None,
            };
            self.by_slot[field.slot] = self.by_slot[field.slot].max(greatest);
            field.visit_lines(value, |fields, values| self.record_line(fields, values));
        }
    }
}
