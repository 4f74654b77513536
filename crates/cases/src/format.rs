//! The declaration of a whole input.

use std::ops::RangeInclusive;

use crate::expr::MAX_BOUND;
use crate::field::{flatten, visit_all};
use crate::{Expr, Field, Int, Kind};

/// How an input says where its cases end. It always holds at least one.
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

/// A mistake in the declaration of a format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct FormatError {
    field: Option<String>,
    message: String,
}

impl FormatError {
    fn new(field: &str, problem: impl AsRef<str>) -> Self {
        Self {
            field: Some(field.to_owned()),
            message: format!("field {field}: {}", problem.as_ref()),
        }
    }

    fn general(message: impl Into<String>) -> Self {
        Self { field: None, message: message.into() }
    }

    /// The name of the field at fault, if it is one field.
    pub fn field(&self) -> Option<&str> {
        self.field.as_deref()
    }
}

/// The fields of a case, line by line, and how cases are joined into an input.
#[derive(Clone, Debug)]
pub struct Format {
    pub(crate) tests: Tests,
    pub(crate) fields: Vec<Field>,
    /// For each field, whether it is the last of its line.
    pub(crate) ends_line: Vec<bool>,
    /// The fields whose sum over an input is capped, by index.
    pub(crate) sum_caps: Vec<(usize, Int)>,
    pub(crate) slots: usize,
}

impl Format {
    /// Checks a declaration and ties its names together.
    pub fn new(tests: Tests, lines: Vec<Vec<Field>>) -> Result<Self, FormatError> {
        let ends_line =
            lines.iter().flat_map(|line| (1..=line.len()).map(|nth| nth == line.len())).collect();
        let mut fields: Vec<Field> = lines.into_iter().flatten().collect();
        if fields.is_empty() {
            return Err(FormatError::general("the input has no fields"));
        }
        let mut slots = 0;
        visit_all(&mut fields, &mut |field| (field.slot, slots) = (slots, slots + 1));
        resolve(&mut fields, &mut Vec::new(), false)?;
        let all = flatten(&fields);
        let is_length: Vec<bool> =
            (0..slots).map(|slot| all.iter().any(|field| field.is_sized_by(slot))).collect();
        visit_all(&mut fields, &mut |field| field.is_length = is_length[field.slot]);
        for index in 0..fields.len() {
            fields[index].is_extent =
                fields.iter().any(|later| later.ranges_up_to(fields[index].slot));
        }
        Self { tests: Tests::Single, fields, ends_line, sum_caps: Vec::new(), slots }
            .with_tests(tests)
    }

    /// The same cases, joined in another way.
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

    /// Caps the sum of the numbers of a field, or of the lengths of a word, over a whole input.
    pub fn with_sum_cap(mut self, name: &str, cap: Int) -> Result<Self, FormatError> {
        let index = self.fields.iter().position(|field| field.name == name);
        let index = index.ok_or_else(|| {
            let names: Vec<_> = self.fields.iter().map(Field::name).collect();
            FormatError::general(format!(
                "the sum of `{name}` cannot be capped; that of {} can",
                names.join(", ")
            ))
        })?;
        self.fields[index].sum_cap = Some(cap);
        self.sum_caps.push((index, cap));
        Ok(self)
    }

    /// Keeps only the cases where the numbers of field `name`, or a word's length, lie in `range`.
    pub fn narrowed(&self, name: &str, range: RangeInclusive<Int>) -> Result<Self, FormatError> {
        let mut narrow = self.clone();
        let mut found = false;
        visit_all(&mut narrow.fields, &mut |field| {
            if field.name == name && !matches!(field.kind, Kind::Rows { .. } | Kind::Tree { .. }) {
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
        self.fields.iter().any(|field| !matches!(field.kind, Kind::Int { .. }))
    }

    /// Every field, with those inside rows after the rows that hold them.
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

/// Resolves the names in `fields`. `scope` holds the integer fields declared so far.
fn resolve(
    fields: &mut [Field],
    scope: &mut Vec<(String, usize)>,
    in_row: bool,
) -> Result<(), FormatError> {
    let mut names = Vec::new();
    for field in fields {
        let name = field.name.clone();
        if names.contains(&name) {
            return Err(FormatError::new(&name, "declared twice"));
        }
        let link = |expr: &mut Expr, indexed: bool| {
            let innermost_first: Vec<_> = scope.iter().rev().cloned().collect();
            expr.resolve(&innermost_first, indexed).map_err(|unknown| {
                let known: Vec<_> = scope.iter().map(|(name, _)| name.as_str()).collect();
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                let problem =
                    format!("`{unknown}` is not an earlier integer field (those are: {known})");
                FormatError::new(&name, problem)
            })
        };
        match &mut field.kind {
            Kind::Int { lo, hi, step } => {
                [lo, hi, step].into_iter().try_for_each(|expr| link(expr, in_row))?;
                scope.push((name.clone(), field.slot));
            }
            Kind::Ints { len, lo, hi, step, has, .. } => {
                has.iter_mut().chain([len]).try_for_each(|expr| link(expr, in_row))?;
                [lo, hi, step].into_iter().try_for_each(|expr| link(expr, true))?;
            }
            Kind::Str { shortest, longest, .. } => {
                [shortest, longest].into_iter().try_for_each(|expr| link(expr, in_row))?;
            }
            Kind::Rows { count, fields } => {
                link(count, in_row)?;
                resolve(fields, &mut scope.clone(), true)?;
            }
            Kind::Tree { vertices } => link(vertices, in_row)?,
        }
        if let Some(problem) = contradiction(&field.kind) {
            return Err(FormatError::new(&name, problem));
        }
        names.push(name);
    }
    Ok(())
}

/// Why no value at all can satisfy `kind`, if that shows without knowing the other fields.
fn contradiction(kind: &Kind) -> Option<String> {
    let empty = |lo: &Expr, hi: &Expr| {
        (lo.constant()? > hi.constant()?).then(|| format!("the range {lo} to {hi} is empty"))
    };
    match kind {
        Kind::Int { step, .. } | Kind::Ints { step, .. }
            if step.constant().is_some_and(|s| s < 1) =>
        {
            Some(format!("the step must be at least 1, not {step}"))
        }
        Kind::Int { lo, hi, .. } | Kind::Ints { lo, hi, .. } => empty(lo, hi),
        Kind::Str { alphabet, .. } if alphabet.is_empty() => Some("the alphabet is empty".into()),
        Kind::Str { alphabet, .. } if alphabet.iter().any(|letter| letter.is_whitespace()) => {
            Some("the alphabet of a word cannot hold white space".into())
        }
        Kind::Str { alphabet, has, .. }
            if has.chars().any(|letter| !alphabet.contains(&letter)) =>
        {
            Some(format!("`{has}` must occur, but is not in the alphabet"))
        }
        Kind::Str { shortest, longest, .. } => empty(shortest, longest),
        Kind::Rows { fields, .. } if fields.is_empty() => Some("a row has no fields".into()),
        Kind::Rows { .. } | Kind::Tree { .. } => None,
    }
}
