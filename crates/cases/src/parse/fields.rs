//! Reading each kind of field.

use hashbrown::HashSet;

use super::reader::InputReader;
use crate::domain::Domain;
use crate::filler::{Filler, Graph, Grid, ListLimits, Tag, Word, rank_of};
use crate::graph::{Breach, Components, Ends, GraphShape, Growing, has_directed_cycle};
use crate::{Edge, Field, Flaw, GraphProperties, Int, MAX_INPUT_BYTES, Value};

impl Filler for InputReader<'_> {
    const MAX_VALUES: usize = MAX_INPUT_BYTES;
    const CHOOSES_SIZES: bool = false;

    fn int(&mut self, field: &Field, domain: Domain) -> Result<Int, Flaw> {
        self.hold(field, size_of::<Value>())?;
        self.number(field, domain, &|| field.name.clone())
    }

    fn list(&mut self, list: &ListLimits) -> Result<Vec<Int>, Flaw> {
        self.may_be_blank = true;
        let name = &list.field.name;
        // The stated length may be huge, so reserve no more than the remaining text can hold.
        let mut values = Vec::with_capacity(list.len.min(1 + self.bytes_left() / "1 ".len()));
        for index in 0..list.len {
            let place = || format!("{name}[{}] of {}", index + 1, list.len);
            values.push(self.number(list.field, list.domain(index)?, &place)?);
        }
        Ok(values)
    }

    fn word(&mut self, word: &Word) -> Result<String, Flaw> {
        self.hold(word.field, 2 * size_of::<Value>())?;
        let Domain { lo, hi, .. } = word.lengths;
        self.may_be_blank = true;
        let is_later_field = |text: &str| !word.field.ends_line && !text.starts_with(word.alphabet);
        if hi == 0
            || (lo == 0
                && (self.is_at_line_end() || self.next.is_some_and(|t| is_later_field(t.text))))
        {
            return Ok(String::new());
        }
        let token = self.expect(word.field, &|| word.field.name.clone())?;
        let stray =
            (1..).zip(token.text.chars()).find(|(_, letter)| !word.alphabet.contains(letter));
        let len = token.text.chars().count();
        let problem = match stray {
            Some((nth, letter)) => {
                let alphabet: String = word.alphabet.iter().collect();
                format!("letter {nth} is {letter:?}, but must be one of `{alphabet}`")
            }
            None if word.lengths.contains(len as Int) => return Ok(token.text.to_owned()),
            None if lo == hi => format!("the length is {len}, but must be {lo}"),
            None => format!("the length is {len}, but must be {lo} to {hi}"),
        };
        Err(Flaw::new(word.field, problem))
    }

    fn graph(&mut self, graph: &Graph) -> Result<Vec<Edge>, Flaw> {
        let Graph { field, shape, .. } = *graph;
        let domain = Domain::new(1, shape.vertices as Int, 1);
        // The stated count of edges may be huge, so reserve no more than the text can hold.
        let room = shape.edges.min(self.bytes_left() / "1 2\n".len());
        let mut growing = Growing::new(GraphShape { edges: room, ..shape });
        let (mut edges, mut lines) = (Vec::with_capacity(room), Vec::new());
        let may_report_cycle = shape.properties.needs_topological_order();
        for index in 0..shape.edges {
            let domain =
                domain.ok_or_else(|| Flaw::new(field, "a graph with no vertex has no edge"))?;
            let place = || format!("a vertex of edge {} of {}", index + 1, field.name);
            let u = self.number(field, domain, &place)? as usize;
            let v = self.number(field, domain, &place)? as usize;
            growing.add(u, v).map_err(|breach| broken(field, (u, v), breach, shape.properties))?;
            lines.extend(may_report_cycle.then_some(self.line));
            edges.push(Edge { u, v, weight: self.weight(graph, index)?.map(Box::new) });
            self.end_line(field)?;
        }
        if may_report_cycle {
            let ends: Vec<Ends> = edges.iter().map(Edge::ends).collect();
            if let Some(index) = first_cycle(shape.vertices, &ends) {
                let flaw = broken(field, ends[index], Breach::Cycle, shape.properties);
                return Err(self.fail(field, lines[index], flaw.to_string()));
            }
        }
        match shape.properties.connected.then(|| growing.components.first_apart()).flatten() {
            Some(vertex) => Err(Flaw::new(
                field,
                format!("the graph must be connected, but no path joins vertex {vertex} to 1"),
            )),
            None => Ok(edges),
        }
    }

    fn parents(&mut self, field: &Field, vertices: usize, ordered: bool) -> Result<Vec<Int>, Flaw> {
        self.may_be_blank = true;
        let domain = Domain { lo: 1, hi: vertices as Int, step: 1 };
        let mut components = Components::new(vertices);
        let parent_of = |child: usize| {
            let place = || format!("the parent of vertex {child} in {}", field.name);
            let parent = self.number(field, domain, &place)?;
            let problem = if ordered && parent >= child as Int {
                "but in an ordered tree a parent is less than its child"
            } else if !components.join(parent as usize, child) {
                "which closes a cycle in a tree"
            } else {
                return Ok(parent);
            };
            Err(Flaw::new(field, format!("the parent of vertex {child} is {parent}, {problem}")))
        };
        (2..=vertices).map(parent_of).collect()
    }

    fn grid(&mut self, grid: &Grid) -> Result<Vec<Int>, Flaw> {
        let field = grid.cells.field;
        let (mut cells, mut seen) = (Vec::new(), HashSet::new());
        for row in 0..grid.height {
            self.may_be_blank = true;
            if let Some(alphabet) = grid.alphabet {
                let lengths = Domain { lo: grid.width as Int, hi: grid.width as Int, step: 1 };
                let word = self.word(&Word { field, lengths, alphabet, has: "" })?;
                cells.extend(word.chars().map(|letter| rank_of(letter, alphabet)));
            } else {
                for column in 0..grid.width {
                    let place = || format!("{}[{}][{}]", field.name, row + 1, column + 1);
                    cells.push(self.number(field, grid.cells.domain(column)?, &place)?);
                }
            }
            if grid.cells.distinct
                && let Some(&twin) = cells[row * grid.width..].iter().find(|&&x| !seen.insert(x))
            {
                let twin = (grid.alphabet)
                    .map_or(twin.to_string(), |alphabet| format!("{:?}", alphabet[twin as usize]));
                let problem = format!("the cells must be distinct, but {twin} occurs twice");
                return Err(Flaw::new(field, problem));
            }
            self.end_line(field)?;
        }
        Ok(cells)
    }

    fn tag(&mut self, tag: &Tag) -> Result<usize, Flaw> {
        let place = || format!("the tag of row {} of {}", tag.row, tag.field.name);
        let token = self.expect(tag.field, &place)?;
        let is_read = |own: &Value| {
            matches!(own, Value::Int(x) if token.text.parse() == Ok(*x))
                || matches!(own, Value::Str(word) if word == token.text)
        };
        tag.variants.iter().position(|(own, _)| is_read(own)).ok_or_else(|| {
            let tags: Vec<_> = tag.variants.iter().map(|(own, _)| own.to_string()).collect();
            let problem = format!("{} is {token}, but must be one of {}", place(), tags.join(", "));
            self.fail(tag.field, token.line, problem)
        })
    }

    fn end_line(&mut self, last: &Field) -> Result<(), Flaw> {
        self.hold(last, 2 * size_of::<Value>())?;
        self.finish_line(last)
    }
}

fn broken(field: &Field, (u, v): Ends, breach: Breach, properties: GraphProperties) -> Flaw {
    let problem = match breach {
        Breach::Order => "is not ordered: the first vertex must be less than the second",
        Breach::Cycle if properties.is_tree() => "closes a cycle in a tree",
        Breach::Cycle => "closes a cycle in an acyclic graph",
        Breach::Loop => "is a loop in a simple graph",
        Breach::Repeat => "is a repeated edge in a simple graph",
    };
    Flaw::new(field, format!("the edge {u} {v} {problem}"))
}

/// The index of the edge that closes the first directed cycle.
fn first_cycle(vertices: usize, edges: &[Ends]) -> Option<usize> {
    has_directed_cycle(vertices, edges).then(|| {
        let indices: Vec<usize> = (0..edges.len()).collect();
        indices.partition_point(|&last| !has_directed_cycle(vertices, &edges[..=last]))
    })
}
