//! Cases and replies as they pass between the two processes.

use std::fmt::Write;

use boyi_cases::{Case, Int, Value};
use boyi_search::graph::Node;
use serde::Deserialize;

use crate::declaration::Declaration;

/// A case as JSON. It is written by hand since its integers may exceed 64 bits.
pub(crate) fn case_json(case: &Case) -> String {
    let mut json = String::new();
    write_list(&mut json, case.values(), write_value);
    json
}

fn write_list<T>(json: &mut String, items: &[T], write_item: fn(&mut String, &T)) {
    json.push('[');
    for (index, item) in items.iter().enumerate() {
        json.push_str(if index > 0 { "," } else { "" });
        write_item(json, item);
    }
    json.push(']');
}

fn write_number(json: &mut String, number: &impl std::fmt::Display) {
    write!(json, "{number}").expect("writing to a String cannot fail");
}

fn write_value(json: &mut String, value: &Value) {
    match value {
        Value::Int(x) => write_number(json, x),
        Value::Ints(list) => write_list(json, list, write_number),
        Value::Str(word) => json.push_str(&quoted(word)),
        Value::Rows(rows) => write_list(json, rows, |json, row| write_list(json, row, write_value)),
        Value::Tree(edges) => {
            write_list(json, edges, |json, &(u, v)| write_list(json, &[u, v], write_number))
        }
        _ => unreachable!("a rules file declares no other kind of field"),
    }
}

pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// An integer that arrives as a string.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Number(pub(crate) Int);

impl TryFrom<String> for Number {
    type Error = std::num::ParseIntError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse().map(Self)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum WireValue {
    Int(Number),
    Ints(Vec<Number>),
    Str(String),
    Rows(Vec<Vec<WireValue>>),
    Tree(Vec<(usize, usize)>),
}

pub(crate) fn values(wire: Vec<WireValue>) -> Vec<Value> {
    let value = |wire| match wire {
        WireValue::Int(Number(x)) => Value::Int(x),
        WireValue::Ints(list) => Value::Ints(list.into_iter().map(|Number(x)| x).collect()),
        WireValue::Str(word) => Value::Str(word),
        WireValue::Rows(rows) => Value::Rows(rows.into_iter().map(values).collect()),
        WireValue::Tree(edges) => Value::Tree(edges),
    };
    wire.into_iter().map(value).collect()
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(crate) enum Guess {
    FirstWins(bool),
    Output(String),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Successor {
    Case(Vec<WireValue>),
    End(i8),
    Other,
}

#[derive(Deserialize)]
pub(crate) struct WorkerError {
    pub(crate) kind: String,
    /// The cause, then where it happened.
    pub(crate) lines: Vec<String>,
}

/// Whichever parts of a reply the request called for.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Reply {
    pub(crate) error: Option<WorkerError>,
    pub(crate) declaration: Option<Declaration>,
    /// A position to be solved.
    pub(crate) parts: Option<Vec<Node>>,
    /// Whether positions still wait to be expanded.
    pub(crate) more: bool,
    /// The worker's memory.
    pub(crate) bytes: usize,
    pub(crate) texts: Vec<String>,
    pub(crate) guesses: Vec<Guess>,
    pub(crate) valid: bool,
    pub(crate) case: Vec<WireValue>,
    pub(crate) successors: Option<Vec<Successor>>,
    #[serde(skip)]
    pub(crate) batch: Vec<i64>,
}
