//! Converts a case to the values that the rules get as arguments, for the evaluator. `from_wire` in
//! `values.py` does the same for CPython.

use boyi_cases::{Case, Value};
use boyi_evaluator::FieldValue;

use crate::declaration::Declaration;
use crate::field::{FieldDeclaration, FieldKind};

pub(super) fn of_case<'a>(declaration: &Declaration, case: &'a Case) -> Vec<FieldValue<'a>> {
    declaration.fields().zip(case.values()).map(|(field, value)| seen(&field.kind, value)).collect()
}

fn seen<'a>(kind: &FieldKind, value: &'a Value) -> FieldValue<'a> {
    let all = |fields: &[FieldDeclaration], row: &'a [Value]| -> Vec<FieldValue<'a>> {
        fields.iter().zip(row).map(|(field, value)| seen(&field.kind, value)).collect()
    };
    match (kind, value) {
        (FieldKind::Rows { fields, .. }, Value::Rows(rows)) => tuple(rows, |row| match &row[..] {
            [only] => seen(&fields[0].kind, only),
            _ => FieldValue::Tuple(all(fields, row)),
        }),
        (FieldKind::Tagged { kinds, .. }, Value::Rows(rows)) => tuple(rows, |row| {
            let tagged = kinds.iter().find(|(tag, _)| Value::from(tag.clone()) == row[0]);
            let fields = tagged.map_or(&[][..], |(_, fields)| fields);
            FieldValue::Tuple([plain(&row[0])].into_iter().chain(all(fields, &row[1..])).collect())
        }),
        (_, Value::Rows(grid)) => tuple(grid, |row| plain(&row[0])),
        (FieldKind::Parents { .. }, Value::Ints(parents)) => {
            let edges =
                parents.iter().zip(2..).map(|(&parent, child)| (parent as usize, child, None));
            neighbours(parents.len() + 1, edges, true)
        }
        (_, Value::Graph { vertices, edges }) => {
            let edges = edges.iter().map(|edge| (edge.u, edge.v, edge.weight.as_deref()));
            neighbours(*vertices, edges, matches!(kind, FieldKind::Graph { directed: true, .. }))
        }
        _ => plain(value),
    }
}

fn tuple<'a, T>(items: &'a [T], item: impl Fn(&'a T) -> FieldValue<'a>) -> FieldValue<'a> {
    FieldValue::Tuple(items.iter().map(item).collect())
}

fn plain(value: &Value) -> FieldValue<'_> {
    match value {
        Value::Int(x) => FieldValue::Int(*x),
        Value::Ints(list) => FieldValue::Ints(list),
        Value::Str(word) => FieldValue::Text(word),
        _ => unreachable!("a rules file declares no other kind of field"),
    }
}

fn neighbours<'a>(
    vertices: usize,
    edges: impl Iterator<Item = (usize, usize, Option<&'a Value>)>,
    is_directed: bool,
) -> FieldValue<'a> {
    let ways = if is_directed { 1 } else { 2 };
    let (mut arcs, mut weights) = (Vec::with_capacity(ways * edges.size_hint().0), Vec::new());
    for (u, v, weight) in edges {
        for (from, to) in [(u, v), (v, u)].into_iter().take(ways) {
            // The casts lose nothing: no case is large enough to have 2^32 vertices.
            arcs.push((from as u32, to as u32));
            weights.extend(weight.map(plain));
        }
    }
    FieldValue::Neighbours { last: vertices, arcs, weights }
}
