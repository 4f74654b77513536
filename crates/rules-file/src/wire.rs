//! Cases as they pass between the two processes.

use boyi_cases::{Case, Edge, Format, Int, Value};
use serde::{Deserialize, Serialize, Serializer};

/// A case on its way to the worker, which knows the kind of each field.
#[derive(Clone, Copy)]
pub(crate) struct SentCase<'a>(&'a [Value]);

impl<'a> From<&'a Case> for SentCase<'a> {
    fn from(case: &'a Case) -> Self {
        Self(case.values())
    }
}

impl Serialize for SentCase<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(SentValue::from))
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum SentValue<'a> {
    Int(Int),
    Ints(&'a [Int]),
    Str(&'a str),
    Rows(Vec<SentCase<'a>>),
    /// The number of vertices, and the edges as three columns: the two ends and any weight. Python
    /// reads those faster than a list for each edge.
    Graph(usize, Vec<usize>, Vec<usize>, Vec<Option<SentValue<'a>>>),
}

impl<'a> From<&'a Value> for SentValue<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Int(x) => Self::Int(*x),
            Value::Ints(list) => Self::Ints(list),
            Value::Str(word) => Self::Str(word),
            Value::Rows(rows) => Self::Rows(rows.iter().map(|row| SentCase(row)).collect()),
            Value::Graph { vertices, edges } => {
                let edge = |edge: &'a Edge| (edge.u, edge.v, edge.weight.as_ref().map(Self::from));
                let (tails, heads, weights) = edges.iter().map(edge).collect();
                Self::Graph(*vertices, tails, heads, weights)
            }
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
                    weight: weight.map(Self::from),
                };
                Self::Graph { vertices: 0, edges: edges.into_iter().map(edge).collect() }
            }
        }
    }
}

fn values(wire: Vec<WireValue>) -> Vec<Value> {
    wire.into_iter().map(Value::from).collect()
}

/// The case that the worker has sent. If it is not legal, it is returned as the error.
pub(crate) fn case(format: &Format, wire: Vec<WireValue>) -> Result<Case, Case> {
    let draft = Case::new(values(wire));
    if format.admits(&draft) {
        return Ok(draft);
    }
    // A list of edges does not say how many vertices there are. Fitting fills that in.
    let text = |case: &Case| format.print(std::slice::from_ref(case));
    match format.fit(&draft) {
        Ok(fitted) if text(&fitted) == text(&draft) && format.admits(&fitted) => Ok(fitted),
        _ => Err(draft),
    }
}
