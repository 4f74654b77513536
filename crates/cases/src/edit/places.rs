//! Collects mutable references to the numbers and words of a case, so that an edit can change them.

use crate::{Field, Int, Kind, Value};

/// Every integer, list and word, with its field. Those inside rows and the weights of edges are
/// included.
pub(super) fn leaves<'a, 'v>(
    fields: &'a [Field],
    values: &'v mut [Value],
) -> Vec<(&'a Field, &'v mut Value)> {
    fn add<'a, 'v>(
        fields: &'a [Field],
        values: &'v mut [Value],
        all: &mut Vec<(&'a Field, &'v mut Value)>,
    ) {
        for (field, value) in fields.iter().zip(values) {
            if field.has_own_lines() {
                field.visit_lines_mut(value, |fields, values| add(fields, values, all));
            } else {
                all.push((field, value));
            }
        }
    }
    let mut all = Vec::new();
    add(fields, values, &mut all);
    all
}

/// Calls `visit` on every value, and then on those inside it.
pub(super) fn visit_values(
    fields: &[Field],
    values: &mut [Value],
    visit: &mut impl FnMut(&Field, &mut Value),
) {
    for (field, value) in fields.iter().zip(values) {
        visit(field, value);
        field.visit_lines_mut(value, |fields, values| visit_values(fields, values, visit));
    }
}

/// The numbers of the integers and lists for which `wanted` holds.
pub(crate) fn numbers_of<'v>(
    fields: &[Field],
    values: &'v mut [Value],
    wanted: impl Fn(&Field) -> bool,
) -> Vec<&'v mut Int> {
    let mut all = Vec::new();
    for (field, value) in leaves(fields, values) {
        if field.bounds().is_some() && wanted(field) {
            if let Value::Int(x) = value {
                all.push(x);
            } else if let Value::Ints(list) = value {
                all.extend(list);
            }
        }
    }
    all
}

/// Every number except the top-level lengths, which change only in edits that remove items. A
/// length inside a row is included: lowering it drops the end of its sequence.
pub(super) fn numbers<'v>(fields: &[Field], values: &'v mut [Value]) -> Vec<&'v mut Int> {
    let is_cut = |field: &Field| field.is_length && fields.iter().any(|top| top.slot == field.slot);
    numbers_of(fields, values, |field| !is_cut(field))
}

/// Every word, with its alphabet.
pub(super) fn words<'a, 'v>(
    fields: &'a [Field],
    values: &'v mut [Value],
) -> Vec<(&'a [char], &'v mut String)> {
    let word = |(field, value): (&'a Field, &'v mut Value)| match (&field.kind, value) {
        (Kind::Str { alphabet, .. }, Value::Str(word)) => Some((&alphabet[..], word)),
        _ => None,
    };
    leaves(fields, values).into_iter().filter_map(word).collect()
}
