//! A case as the rules see it, for the evaluator. `from_wire` in `values.py` does the same for CPython.

use boyi_cases::{Case, Value};
use boyi_syntax::tree::Constant;

use crate::declaration::Declaration;
use crate::field::{FieldDeclaration, Kind};

pub(super) fn of_case(declaration: &Declaration, case: &Case) -> Vec<Constant> {
    declaration.fields().zip(case.values()).map(|(field, value)| seen(&field.kind, value)).collect()
}

fn seen(kind: &Kind, value: &Value) -> Constant {
    let all = |fields: &[FieldDeclaration], row: &[Value]| -> Vec<Constant> {
        fields.iter().zip(row).map(|(field, value)| seen(&field.kind, value)).collect()
    };
    match (kind, value) {
        (Kind::Rows { fields, .. }, Value::Rows(rows)) => tuple(rows, |row| match &row[..] {
            [only] => seen(&fields[0].kind, only),
            _ => Constant::Tuple(all(fields, row)),
        }),
        (Kind::Tagged { kinds, .. }, Value::Rows(rows)) => tuple(rows, |row| {
            let tagged = kinds.iter().find(|(tag, _)| Value::from(tag.clone()) == row[0]);
            let fields = tagged.map_or(&[][..], |(_, fields)| fields);
            Constant::Tuple([vec![plain(&row[0])], all(fields, &row[1..])].concat())
        }),
        (_, Value::Rows(grid)) => tuple(grid, |row| plain(&row[0])),
        (Kind::Parents { .. }, Value::Ints(parents)) => {
            let edges =
                parents.iter().zip(2..).map(|(&parent, child)| (parent as usize, child, None));
            neighbours(parents.len() + 1, edges, true)
        }
        (_, Value::Graph { vertices, edges }) => {
            let edges = edges.iter().map(|edge| (edge.u, edge.v, edge.weight.as_ref()));
            neighbours(*vertices, edges, matches!(kind, Kind::Graph { directed: true, .. }))
        }
        _ => plain(value),
    }
}

fn tuple<T>(items: &[T], item: impl Fn(&T) -> Constant) -> Constant {
    Constant::Tuple(items.iter().map(item).collect())
}

fn plain(value: &Value) -> Constant {
    match value {
        Value::Int(x) => Constant::Int(*x),
        Value::Ints(list) => tuple(list, |x| Constant::Int(*x)),
        Value::Str(word) => Constant::Str(word.clone()),
        _ => unreachable!("a rules file declares no other kind of field"),
    }
}

fn neighbours<'a>(
    vertices: usize,
    edges: impl Iterator<Item = (usize, usize, Option<&'a Value>)>,
    is_directed: bool,
) -> Constant {
    let mut near = vec![Vec::new(); vertices + 1];
    for (u, v, weight) in edges {
        for (from, to) in [(u, v), (v, u)].into_iter().take(if is_directed { 1 } else { 2 }) {
            let to = Constant::Int(to as i128);
            near[from].push(match weight {
                Some(weight) => Constant::Tuple(vec![to, plain(weight)]),
                None => to,
            });
        }
    }
    Constant::Tuple(near.into_iter().map(Constant::Tuple).collect())
}
