//! Converts the fields of a case to the variables of a formula. Each is laid out as a rules file
//! receives it: a graph, for example, becomes adjacency lists.

use boyi_term::{Datum, Extent, Interval, Sort, Written};

use crate::expr::{ANY_BOUND, MAX_BOUND};
use crate::{Case, Expr, Field, Format, Int, Kind, Value};

impl Format {
    /// For each field, the variable that stands for it in a term, and the range of that variable
    /// over all legal cases. A graph or a tree becomes adjacency lists, with an empty row 0. The
    /// entry is `None` for a field that terms cannot express: one with weights, tags, letters
    /// beyond ASCII, or rows that mix numbers and words.
    pub fn inputs(&self) -> Vec<Option<(Written, Extent)>> {
        let input = |(place, field): (usize, &Field)| {
            let (sort, extent) = self.shape(field)?;
            Some((Written::input(place, &field.name, sort), extent))
        };
        self.fields.iter().enumerate().map(input).collect()
    }

    /// The value in `case` of each variable of [`inputs`](Self::inputs). The value is meaningless
    /// for a field that has no variable there.
    pub fn data(&self, case: &Case) -> Vec<Datum> {
        self.fields.iter().zip(&case.values).map(|(field, value)| datum(field, value)).collect()
    }

    /// The variable `i`, by which a bound such as `a[i] <= i` names the index of an element or row.
    /// In a bound's [term](Expr::term) the variables are numbered, and `i` comes after all fields.
    pub fn index(&self) -> Written {
        Written::input(self.spans.len(), "i", Sort::INTEGER)
    }

    /// The range of each variable that a bound's [term](Expr::term) can use: every field, in the
    /// order of [`Field::slot`], and then the index `i` of an element or row.
    pub fn extents(&self) -> Vec<Extent> {
        let index = Interval { lo: 1, hi: MAX_BOUND };
        self.spans.iter().chain([&index]).map(|&span| span.into()).collect()
    }

    fn shape(&self, field: &Field) -> Option<(Sort, Extent)> {
        let own = self.spans[field.slot];
        let span = |expr: &Expr| expr.span(&self.spans, Interval { lo: 1, ..ANY_BOUND });
        let sequence = |(sort, item): (Sort, Extent), length: Interval| {
            (sort.depth < 2).then(|| (sort.sequence(), item.sequence(length.lo, length.hi)))
        };
        let neighbours = |vertices: Interval, most: Int| {
            let row = Extent::number(1, vertices.hi.max(1)).sequence(0, most);
            Some((Sort::TABLE, row.sequence(vertices.lo + 1, vertices.hi + 1)))
        };
        match &field.kind {
            Kind::Int { .. } => Some((Sort::INTEGER, own.into())),
            Kind::Ints { len, .. } => sequence((Sort::INTEGER, own.into()), span(len)),
            Kind::Str { alphabet, .. } => {
                let (&first, &last) =
                    alphabet.first().zip(alphabet.last().filter(|x| x.is_ascii()))?;
                sequence((Sort::LETTER, Extent::number(first as Int, last as Int)), own)
            }
            Kind::Grid { height, row, .. } => sequence(self.shape(row)?, span(height)),
            Kind::Rows { count, fields } => {
                let row = match &fields[..] {
                    [only] => self.shape(only)?,
                    _ if fields.iter().all(Field::is_int) => {
                        let cells =
                            fields.iter().map(|x| self.spans[x.slot]).reduce(Interval::hull)?;
                        sequence(
                            (Sort::INTEGER, cells.into()),
                            Interval::point(fields.len() as Int),
                        )?
                    }
                    _ => return None,
                };
                sequence(row, span(count))
            }
            Kind::Parents { vertices, .. } => neighbours(span(vertices), span(vertices).hi),
            Kind::Graph { vertices, edges, properties, weight: None } => {
                let ends_of_one_edge = if properties.allows_loops() { 2 } else { 1 };
                neighbours(span(vertices), ends_of_one_edge * span(edges).hi)
            }
            Kind::Graph { weight: Some(_), .. } | Kind::TaggedRows { .. } => None,
        }
    }
}

fn datum(field: &Field, value: &Value) -> Datum {
    match value {
        Value::Int(x) => (*x).into(),
        Value::Ints(parents) if field.vertices().is_some() => {
            let edges = parents.iter().zip(2..).map(|(&parent, child)| (parent as usize, child));
            neighbours(parents.len() + 1, edges, true)
        }
        Value::Ints(list) => list.clone().into(),
        Value::Str(word) => word.as_str().into(),
        Value::Rows(rows) => match field.groups()[..] {
            [[only]] if !matches!(field.kind, Kind::TaggedRows { .. }) => {
                let items = rows.iter().map(|row| datum(only, &row[0]));
                if only.is_int() {
                    Vec::from_iter(items.filter_map(|item| item.int())).into()
                } else {
                    Vec::from_iter(items).into()
                }
            }
            _ => {
                let int = |value: &Value| if let Value::Int(x) = value { *x } else { 0 };
                let row = |row: &Vec<Value>| Datum::from(Vec::from_iter(row.iter().map(int)));
                Vec::from_iter(rows.iter().map(row)).into()
            }
        },
        Value::Graph { vertices, edges } => {
            let is_directed =
                matches!(field.kind, Kind::Graph { properties, .. } if properties.directed);
            neighbours(*vertices, edges.iter().map(|edge| edge.ends()), is_directed)
        }
    }
}

fn neighbours(
    vertices: usize,
    edges: impl Iterator<Item = (usize, usize)>,
    is_directed: bool,
) -> Datum {
    let mut rows: Vec<Vec<Int>> = vec![Vec::new(); vertices + 1];
    for (u, v) in edges {
        rows[u].push(v as Int);
        if !is_directed {
            rows[v].push(u as Int);
        }
    }
    Vec::from_iter(rows.into_iter().map(Datum::from)).into()
}
