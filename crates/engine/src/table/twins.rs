//! Finds *twins*: cases that are the same game, since they have the same first position or are the
//! same tree with its vertices renamed.
//!
//! Such cases can still differ: the rules may read fields that are not in the position, or treat
//! vertex 1 as a root. So each test for twins is used only if all the twins that it finds in the
//! table have equal cells.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use boyi_cases::{Case, Expr, Format, Kind, Value};
use boyi_search::Meter;

use super::Cell;
use crate::failure::{Failure, within_budget};
use crate::session::Session;
use crate::start::StartPosition;

/// Larger trees are not compared, since that takes time in the square of their size.
const MAX_VERTICES: usize = 16;

/// The rows that are left when each set of cases that are the same game is cut to its smallest, and
/// a note that says so.
pub(super) struct Kept {
    pub(super) rows: Vec<usize>,
    pub(super) note: &'static str,
}

pub(super) struct Twins<'a> {
    format: &'a Format,
    /// The start of each row so far.
    starts: Vec<StartPosition>,
}

/// The smallest row with each key. `None` if a key is missing, if two rows with one key have
/// different cells, or if no two rows share a key.
fn smallest_of_each<Key: Hash + Eq>(
    rows: &[(Case, Cell)],
    key: impl Fn(usize) -> Option<Key>,
) -> Option<Vec<usize>> {
    let mut smallest = HashMap::new();
    for (index, (case, cell)) in rows.iter().enumerate() {
        match smallest.entry(key(index)?) {
            Entry::Vacant(place) => drop(place.insert(index)),
            Entry::Occupied(twin) if rows[*twin.get()].1 != *cell => return None,
            Entry::Occupied(mut twin) if *case < rows[*twin.get()].0 => drop(twin.insert(index)),
            Entry::Occupied(_) => {}
        }
    }
    (smallest.len() < rows.len()).then(|| smallest.into_values().collect())
}

impl<'a> Twins<'a> {
    pub(super) fn new(format: &'a Format) -> Self {
        Self { format, starts: Vec::new() }
    }

    /// Keeps one row of each set of cases that are the same game; `None` if no row can be dropped.
    /// `rows` must begin with the rows of the previous call, whose first positions are cached.
    pub(super) fn kept(
        &mut self,
        session: &mut dyn Session,
        rows: &[(Case, Cell)],
        meter: &mut Meter,
    ) -> Result<Option<Kept>, Failure> {
        if let Some((field, vertices)) = self.tree() {
            let ways = [(false, true), (false, false), (true, true), (true, false)];
            return Ok(ways.into_iter().find_map(|(is_rooted, has_marks)| {
                let tree = Labelling { format: self.format, field, vertices, is_rooted, has_marks };
                let note = match is_rooted {
                    true => "Trees that differ only in the names of vertices other than 1 are shown once.",
                    false => "Trees that differ only in the names of their vertices are shown once.",
                };
                Some(Kept { rows: smallest_of_each(rows, |row| tree.key(&rows[row].0))?, note })
            }));
        }
        for (case, _) in &rows[self.starts.len()..] {
            let Some(mut start) = within_budget(session.start(case, meter))?.flatten() else {
                return Ok(None);
            };
            if let StartPosition::Sum(parts) = &mut start {
                parts.sort_unstable();
            }
            self.starts.push(start);
        }
        let parameters = |row: usize| {
            let fields = self.format.fields().iter().zip(rows[row].0.values());
            let free = fields
                .filter(|(field, value)| matches!(value, Value::Int(_)) && !field.is_length());
            Vec::from_iter(free.map(|(_, value)| value))
        };
        let kept = smallest_of_each(rows, |row| Some((&self.starts[row], parameters(row))));
        Ok(kept.map(|rows| Kept { rows, note: "Cases with the same start are shown once." }))
    }

    /// The index of the first field that is a tree, and its number of vertices.
    fn tree(&self) -> Option<(usize, &'a Expr)> {
        self.format.fields().iter().enumerate().find_map(|(index, field)| match field.kind() {
            Kind::Graph { vertices, properties, .. } if properties.is_tree() => {
                Some((index, vertices))
            }
            Kind::Parents { vertices, .. } => Some((index, vertices)),
            _ => None,
        })
    }
}

/// A way to describe a case without the names of its tree's vertices.
struct Labelling<'a> {
    format: &'a Format,
    field: usize,
    vertices: &'a Expr,
    is_rooted: bool,
    /// Whether a field whose upper limit is the number of vertices is read as naming a vertex, such
    /// as the one where a token starts.
    has_marks: bool,
}

/// The neighbours of each vertex, each with the weight of the edge to it.
type Neighbours<'a> = Vec<Vec<(usize, Option<&'a Value>)>>;

impl Labelling<'_> {
    /// The shape of the tree with what each vertex holds, and the values that belong to no vertex.
    fn key<'c>(&self, case: &'c Case) -> Option<(String, Vec<&'c Value>)> {
        let edges: Vec<_> = match &case.values()[self.field] {
            Value::Graph { edges, .. } => {
                edges.iter().map(|e| (e.u, e.v, e.weight.as_deref())).collect()
            }
            Value::Ints(parents) => {
                parents.iter().zip(2..).map(|(&u, v)| (u as usize, v, None)).collect()
            }
            _ => return None,
        };
        let count = edges.len() + 1;
        if count > MAX_VERTICES {
            return Some((String::new(), case.values().iter().collect()));
        }
        let mut near: Neighbours = vec![Vec::new(); count + 1];
        for (u, v, weight) in edges {
            near[u].push((v, weight));
            near[v].push((u, weight));
        }
        let (mut labels, mut others) = (vec![String::new(); count + 1], Vec::new());
        for (index, (field, value)) in self.format.fields().iter().zip(case.values()).enumerate() {
            match self.vertex_labels(field.kind(), value).filter(|_| !field.is_length()) {
                _ if index == self.field => {}
                Some(own) => {
                    for (vertex, label) in own {
                        *labels.get_mut(vertex)? += &format!("{index}:{label},");
                    }
                }
                None => others.push(value),
            }
        }
        let roots = 1..=if self.is_rooted { 1 } else { count };
        Some((roots.map(|root| shape(&near, &labels, root, 0)).min()?, others))
    }

    /// If `value` is data about vertices, a label for each vertex concerned: its item in a list or
    /// word with one item per vertex, or an empty label if `value` names that vertex.
    fn vertex_labels(&self, kind: &Kind, value: &Value) -> Option<Vec<(usize, String)>> {
        let is_count = |length: &Expr| length == self.vertices;
        let mark = |&vertex: &i128| Some((usize::try_from(vertex).ok()?, String::new()));
        match (kind, value) {
            (Kind::Ints { len, .. }, Value::Ints(list)) if is_count(len) => {
                Some((1..).zip(list.iter().map(i128::to_string)).collect())
            }
            (Kind::Str { shortest, .. }, Value::Str(word)) if is_count(shortest) => {
                Some((1..).zip(word.chars().map(|letter| u32::from(letter).to_string())).collect())
            }
            (Kind::Ints { hi, .. }, Value::Ints(list)) if self.has_marks && is_count(hi) => {
                list.iter().map(mark).collect()
            }
            (Kind::Int { hi, .. }, Value::Int(vertex)) if self.has_marks && is_count(hi) => {
                Some(vec![mark(vertex)?])
            }
            _ => None,
        }
    }
}

/// A text that two subtrees share exactly if they differ only in the names of their vertices.
fn shape(near: &Neighbours, labels: &[String], vertex: usize, parent: usize) -> String {
    let children = near[vertex].iter().filter(|child| child.0 != parent);
    let mut shapes = Vec::from_iter(children.map(|&(child, weight)| {
        let weight = weight.map_or(String::new(), |weight| format!("{weight:?}"));
        weight + &shape(near, labels, child, vertex)
    }));
    shapes.sort_unstable();
    format!("({}{})", labels[vertex], shapes.concat())
}
