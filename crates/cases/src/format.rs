//! The declaration of a whole input.

use std::ops::RangeInclusive;

use boyi_term::Interval;

use crate::caps::{Cap, CapMeasure};
use crate::expr::MAX_BOUND;
use crate::field::{flatten, visit_all};
use crate::resolve::{mark_line, refuse_ambiguous_words, resolve};
use crate::sizes::{declared_spans, most_values};
use crate::{Field, FormatError, Int, Kind};

/// How an input says where its cases end. An input always holds at least one case.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tests {
    /// There is one case.
    Single,
    /// The number of cases comes first.
    Count {
        /// The most cases allowed.
        max: usize,
    },
    /// Cases run to the end of the file.
    Eof {
        /// The most cases allowed.
        max: usize,
    },
    /// Cases run to a closing line.
    Until {
        /// The closing line.
        line: String,
        /// The most cases allowed.
        max: usize,
    },
}

impl Tests {
    /// The most cases that one input may hold.
    pub fn max(&self) -> usize {
        match *self {
            Self::Single => 1,
            Self::Count { max } | Self::Eof { max } | Self::Until { max, .. } => max,
        }
    }
}

/// The fields of a case, line by line, and how cases are joined into an input.
#[derive(Clone, Debug)]
pub struct Format {
    pub(crate) tests: Tests,
    pub(crate) fields: Vec<Field>,
    pub(crate) sum_caps: Vec<Cap>,
    /// For each field, indexed by [`Field::slot`], an interval that holds all its legal numbers.
    /// For a field with no numbers of its own, such as a word, the interval holds the length.
    pub(crate) spans: Vec<Interval>,
}

impl Format {
    /// Checks a declaration, and resolves the field names in its bounds.
    pub fn new(tests: Tests, mut lines: Vec<Vec<Field>>) -> Result<Self, FormatError> {
        lines.iter_mut().for_each(|line| mark_line(line));
        let mut fields: Vec<Field> = lines.into_iter().flatten().collect();
        if fields.is_empty() {
            return Err(FormatError::general("the input has no fields"));
        }
        resolve(&mut fields)?;
        let spans = declared_spans(&fields);
        refuse_ambiguous_words(&fields, &spans)?;
        Self { tests: Tests::Single, fields, sum_caps: Vec::new(), spans }.with_tests(tests)
    }

    /// The same format, with `tests` as the way in which an input says where its cases end.
    pub fn with_tests(mut self, tests: Tests) -> Result<Self, FormatError> {
        if tests.max() == 0 {
            return Err(FormatError::general(
                "an input holds at least one case, but the most is 0",
            ));
        }
        if matches!(&tests, Tests::Until { line, .. } if line.trim().is_empty()) {
            return Err(FormatError::general("the closing line is blank"));
        }
        self.tests = tests;
        Ok(self)
    }

    /// As [`with_tests`](Self::with_tests), but if the format had a single case, its limits become
    /// limits on the whole input. So `n <= 1000` for a length becomes "the sum of `n` is at most
    /// 1000".
    pub fn with_tests_sharing_limits(self, tests: Tests) -> Result<Self, FormatError> {
        let was_single = self.tests == Tests::Single;
        let mut format = self.with_tests(tests)?;
        if was_single {
            for index in 0..format.fields.len() {
                if let Some((measure, limit)) = format.shared_limit(&format.fields[index]) {
                    format.add_cap(Cap { field: index, measure, limit });
                }
            }
        }
        Ok(format)
    }

    fn shared_limit(&self, field: &Field) -> Option<(CapMeasure, Int)> {
        let is_free_length = |field: &Field| {
            let is_free_word = matches!(&field.kind, Kind::Str { shortest, longest, .. }
                if shortest != longest);
            field.is_length || is_free_word
        };
        if is_free_length(field) {
            Some((CapMeasure::Declared, self.spans[field.slot].hi))
        } else {
            // A constant number of rows can still hold words of any length, so cap their total
            // size.
            let holds_lengths = field.groups().into_iter().flat_map(flatten).any(is_free_length);
            holds_lengths.then(|| (CapMeasure::Values, most_values(field, &self.spans)))
        }
    }

    fn add_cap(&mut self, cap: Cap) {
        if cap.measure == CapMeasure::Declared {
            let own = &mut self.fields[cap.field].sum_cap;
            *own = Some(own.map_or(cap.limit, |earlier| earlier.min(cap.limit)));
        }
        self.sum_caps.push(cap);
    }

    /// Caps the sum of the numbers of a field, over a whole input. A word counts by its length,
    /// rows and grids by their lines, and graphs and trees by their vertices.
    pub fn with_sum_cap(mut self, name: &str, cap: Int) -> Result<Self, FormatError> {
        let index = self.fields.iter().position(|field| field.name == name);
        let index = index.ok_or_else(|| {
            let names: Vec<_> = self.fields.iter().map(Field::name).collect();
            FormatError::general(format!(
                "the sum of `{name}` cannot be capped; that of {} can",
                names.join(", ")
            ))
        })?;
        let is_parents = matches!(self.fields[index].kind, Kind::Parents { .. });
        let measure = if is_parents { CapMeasure::Vertices } else { CapMeasure::Declared };
        self.add_cap(Cap { field: index, measure, limit: cap });
        Ok(self)
    }

    /// Keeps only the cases where the numbers of field `name`, or a word's length, lie in `range`.
    pub fn narrowed(&self, name: &str, range: RangeInclusive<Int>) -> Result<Self, FormatError> {
        let mut narrow = self.clone();
        let mut found = false;
        visit_all(&mut narrow.fields, &mut |field| {
            if field.name == name && field.has_range() {
                let (lo, hi) = field.window.unwrap_or((-MAX_BOUND, MAX_BOUND));
                field.window = Some((lo.max(*range.start()).min(MAX_BOUND), hi.min(*range.end())));
                found = true;
            }
        });
        if found { Ok(narrow) } else { Err(self.unknown(name)) }
    }

    /// How cases are joined into an input.
    pub fn tests(&self) -> &Tests {
        &self.tests
    }

    /// The fields of one case, in order.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// Whether some field is more than one integer.
    pub fn has_sequences(&self) -> bool {
        self.fields.iter().any(|field| !field.is_int())
    }

    /// Every field, each followed by the fields nested in it, such as a graph's edge weight.
    pub fn all_fields(&self) -> Vec<&Field> {
        flatten(&self.fields)
    }

    fn unknown(&self, name: &str) -> FormatError {
        let names: Vec<_> = flatten(&self.fields).iter().map(|field| field.name()).collect();
        FormatError::general(format!(
            "`{name}` names no field that can be used here; the fields are {}",
            names.join(", ")
        ))
    }
}
