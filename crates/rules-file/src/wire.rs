//! Converts cases to and from the JSON that passes between this process and the worker.

use boyi_cases::{Case, Edge, Format, Int, Value};
use serde::{Deserialize, Serialize, Serializer};

use crate::declaration::Declaration;
use crate::field::{FieldDeclaration, FieldKind};
use crate::loaded::Loaded;

/// A case on its way to the worker, which knows the kind of each field.
#[derive(Clone, Copy)]
pub(crate) struct SentCase<'a> {
    declaration: &'a Declaration,
    case: &'a Case,
}

impl Loaded {
    pub(crate) fn sent<'a>(&'a self, case: &'a Case) -> SentCase<'a> {
        SentCase { declaration: &self.declaration, case }
    }
}

impl Serialize for SentCase<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(SentValue::all(self.declaration.fields(), self.case.values()))
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum SentValue<'a> {
    Int(Int),
    Ints(&'a [Int]),
    Str(&'a str),
    Rows(Vec<Vec<SentValue<'a>>>),
    /// Adjacency lists laid end to end, so that Python only has to slice them. The fields are the
    /// end offset of each vertex's list, from vertex 0 on; all the neighbours; and their weights,
    /// if the graph has any.
    Graph(Vec<u32>, Vec<u32>, Vec<SentValue<'a>>),
}

impl<'a> SentValue<'a> {
    fn all(
        fields: impl IntoIterator<Item = &'a FieldDeclaration>,
        values: &'a [Value],
    ) -> impl Iterator<Item = Self> {
        fields.into_iter().zip(values).map(|(field, value)| Self::of(&field.kind, value))
    }

    fn of(kind: &'a FieldKind, value: &'a Value) -> Self {
        let row = |row: &'a Vec<Value>| match kind {
            FieldKind::Rows { fields, .. } => Self::all(fields, row).collect(),
            FieldKind::Tagged { kinds, .. } => {
                let tagged = kinds.iter().find(|(tag, _)| Value::from(tag.clone()) == row[0]);
                let fields = tagged.map_or(&[][..], |(_, fields)| fields);
                [Self::plain(&row[0])].into_iter().chain(Self::all(fields, &row[1..])).collect()
            }
            _ => row.iter().map(Self::plain).collect(),
        };
        match value {
            Value::Rows(rows) => Self::Rows(rows.iter().map(row).collect()),
            Value::Graph { vertices, edges } => {
                let is_directed = matches!(kind, FieldKind::Graph { directed: true, .. });
                Self::of_graph(*vertices, edges, is_directed)
            }
            _ => Self::plain(value),
        }
    }

    fn of_graph(vertices: usize, edges: &'a [Edge], is_directed: bool) -> Self {
        let arcs = edges.iter().flat_map(|edge| {
            let back = (!is_directed).then_some((edge.v, edge.u, edge));
            [(edge.u, edge.v, edge)].into_iter().chain(back)
        });
        // This is a counting sort. `ends[v]` first holds the length of the list of `v`, then its
        // start, and finally its end. A `u32` is enough, since no case is large enough to have 2^32
        // arcs.
        let mut ends = vec![0; vertices + 1];
        arcs.clone().for_each(|(tail, ..)| ends[tail] += 1);
        let count = ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        let is_weighted = edges.iter().any(|edge| edge.weight.is_some());
        let mut heads = vec![0; count as usize];
        let mut weights = vec![None; if is_weighted { heads.len() } else { 0 }];
        arcs.for_each(|(tail, head, edge)| {
            heads[ends[tail] as usize] = head as u32;
            if let Some(weight) = edge.weight.as_deref() {
                weights[ends[tail] as usize] = Some(weight);
            }
            ends[tail] += 1;
        });
        Self::Graph(ends, heads, weights.into_iter().flatten().map(Self::plain).collect())
    }

    fn plain(value: &'a Value) -> Self {
        match value {
            Value::Int(x) => Self::Int(*x),
            Value::Ints(list) => Self::Ints(list),
            Value::Str(word) => Self::Str(word),
            _ => unreachable!("a rules file declares no other kind of field"),
        }
    }
}

/// An integer that the worker sends as a string, since it may need more than 64 bits.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Number(pub(crate) Int);

impl TryFrom<String> for Number {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

/// A value on its way from the worker.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum WireValue {
    Int(Number),
    Ints(Vec<Number>),
    Str(String),
    Rows(Vec<Vec<WireValue>>),
    Graph(Vec<(usize, usize, Option<WireValue>)>),
}

impl From<WireValue> for Value {
    fn from(wire: WireValue) -> Self {
        match wire {
            WireValue::Int(Number(x)) => Self::Int(x),
            WireValue::Ints(list) => Self::Ints(list.into_iter().map(|Number(x)| x).collect()),
            WireValue::Str(word) => Self::Str(word),
            WireValue::Rows(rows) => Self::Rows(rows.into_iter().map(values).collect()),
            WireValue::Graph(edges) => {
                let edge = |(u, v, weight): (_, _, Option<WireValue>)| Edge {
                    u,
                    v,
                    weight: weight.map(|weight| Box::new(weight.into())),
                };
                Self::Graph { vertices: 0, edges: edges.into_iter().map(edge).collect() }
            }
        }
    }
}

fn values(wire: Vec<WireValue>) -> Vec<Value> {
    wire.into_iter().map(Value::from).collect()
}

/// Builds a case from the values that the worker sent. A case that the format does not allow is
/// returned as `Err`.
pub(crate) fn case(format: &Format, wire: Vec<WireValue>) -> Result<Case, Case> {
    let draft = Case::new(values(wire));
    if format.admits(&draft) {
        return Ok(draft);
    }
    // The worker sends a graph as edges only, so `draft` says that it has 0 vertices. `fit` fills
    // in the count. Accept its result only if it has changed nothing that is printed.
    let text = |case: &Case| format.print(std::slice::from_ref(case));
    match format.fit(&draft) {
        Ok(fitted) if text(&fitted) == text(&draft) && format.admits(&fitted) => Ok(fitted),
        _ => Err(draft),
    }
}
