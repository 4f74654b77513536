//! One named field, the kinds of field, and what the rest of the crate asks of each kind.

use crate::domain::Domain;
use crate::{Expr, GraphProperties, Int, Value};

/// A named part of a case, with its limits.
#[derive(Clone, Debug)]
pub struct Field {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    /// See [`Field::slot`].
    pub(crate) slot: usize,
    /// Whether no other field follows it on its line.
    pub(crate) ends_line: bool,
    /// An extra limit on the field's numbers, or on a word's length, within the declared bounds.
    /// [`Format::narrowed`](crate::Format::narrowed) sets it.
    pub(crate) window: Option<(Int, Int)>,
    /// Whether a later length or count depends on it.
    pub(crate) is_length: bool,
    /// Whether it is a top-level integer that is the upper limit of a later sequence, as `m` is in
    /// `1 <= a[i] <= m`.
    pub(crate) bounds_a_sequence: bool,
    /// Whether it gives the number of vertices or edges of a later graph in the same case or row.
    pub(crate) sizes_graph: bool,
    /// Whether it gives the number of edges of a later graph, and not a number of vertices.
    pub(crate) counts_edges: bool,
    /// The limit on its sum over a whole input.
    pub(crate) sum_cap: Option<Int>,
}

/// What a field holds.
#[derive(Clone, Debug)]
pub enum Kind {
    /// An integer.
    Int {
        /// The least value.
        lo: Expr,
        /// The greatest value.
        hi: Expr,
        /// The distance between values, counted from `lo`.
        step: Expr,
    },
    /// A list of integers.
    Ints {
        /// How many.
        len: Expr,
        /// The least value.
        lo: Expr,
        /// The greatest value.
        hi: Expr,
        /// The distance between values, counted from `lo`.
        step: Expr,
        /// No value occurs twice.
        distinct: bool,
        /// The values do not decrease.
        sorted: bool,
        /// A value that must occur.
        has: Option<Expr>,
    },
    /// A word.
    Str {
        /// The least length.
        shortest: Expr,
        /// The greatest length.
        longest: Expr,
        /// The letters allowed, in ascending order.
        alphabet: Vec<char>,
        /// Letters that must occur, side by side.
        has: String,
    },
    /// Lines that each hold the same fields.
    Rows {
        /// How many lines.
        count: Expr,
        /// The fields of each line.
        fields: Vec<Field>,
    },
    /// A graph or a tree, as a line `u v` or `u v w` for each edge.
    Graph {
        /// How many vertices.
        vertices: Expr,
        /// How many edges.
        edges: Expr,
        /// What the graph must be.
        properties: GraphProperties,
        /// The integer or word that ends each line.
        weight: Option<Box<Field>>,
    },
    /// A tree with root 1, as the parents of vertices 2 and up.
    Parents {
        /// How many vertices.
        vertices: Expr,
        /// Each parent is less than its child.
        ordered: bool,
    },
    /// Lines of equally many numbers or letters.
    Grid {
        /// How many lines.
        height: Expr,
        /// How many cells each has.
        width: Expr,
        /// One line, as a list or a word.
        row: Box<Field>,
        /// No value occurs twice in the whole grid.
        distinct: bool,
    },
    /// Lines of several kinds, each led by its tag.
    TaggedRows {
        /// How many lines.
        count: Expr,
        /// Each tag, which is an integer or a word, with the fields that follow it.
        variants: Vec<(Value, Vec<Field>)>,
    },
}

impl Field {
    pub(crate) fn new(name: &str, kind: Kind) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            slot: 0,
            ends_line: true,
            window: None,
            is_length: false,
            bounds_a_sequence: false,
            sizes_graph: false,
            counts_edges: false,
            sum_cap: None,
        }
    }

    /// The field's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The field's index among all fields of the format, those inside rows included. When a bound
    /// such as `k <= n` is held as a [term](Expr::term), `n` is the variable with `n`'s slot.
    pub fn slot(&self) -> usize {
        self.slot
    }

    /// What it holds.
    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    /// Whether it gives the length of a later field.
    pub fn is_length(&self) -> bool {
        self.is_length
    }

    /// Whether it is an integer or a list of integers, and no later length depends on it.
    pub fn has_free_numbers(&self) -> bool {
        self.bounds().is_some() && !self.is_length
    }

    /// The limit on its sum over a whole input.
    pub fn sum_cap(&self) -> Option<Int> {
        self.sum_cap
    }

    pub(crate) fn is_int(&self) -> bool {
        matches!(self.kind, Kind::Int { .. })
    }

    /// The least value, the greatest and the step, of an integer or of each element of a list.
    pub(crate) fn bounds(&self) -> Option<[&Expr; 3]> {
        match &self.kind {
            Kind::Int { lo, hi, step } | Kind::Ints { lo, hi, step, .. } => Some([lo, hi, step]),
            Kind::Str { .. }
            | Kind::Rows { .. }
            | Kind::Graph { .. }
            | Kind::Parents { .. }
            | Kind::Grid { .. }
            | Kind::TaggedRows { .. } => None,
        }
    }

    /// Removes from `domain`, a range of lengths, those that exceed the limit on this field's sum
    /// over a whole input. If that would leave none, `domain` is returned unchanged.
    pub(crate) fn within_cap(&self, domain: Domain) -> Domain {
        self.sum_cap.and_then(|cap| domain.within(domain.lo, cap)).unwrap_or(domain)
    }

    /// Whether it has bounds of its own, on its numbers or on its length as a word.
    pub(crate) fn has_range(&self) -> bool {
        self.bounds().is_some() || matches!(self.kind, Kind::Str { .. })
    }

    /// The expressions that decide the field's size, such as a graph's numbers of vertices and of
    /// edges. The last one gives the most elements, letters, rows or edges that the field holds.
    pub(crate) fn lengths(&self) -> impl Iterator<Item = &Expr> {
        let lengths = match &self.kind {
            Kind::Int { .. } => [None, None],
            Kind::Str { shortest, longest, .. } => [Some(shortest), Some(longest)],
            Kind::Graph { vertices, edges, .. } => [Some(vertices), Some(edges)],
            Kind::Ints { len, .. }
            | Kind::Rows { count: len, .. }
            | Kind::TaggedRows { count: len, .. }
            | Kind::Grid { height: len, .. }
            | Kind::Parents { vertices: len, .. } => [Some(len), None],
        };
        lengths.into_iter().flatten()
    }

    /// How many vertices it has, if it is a graph or a tree.
    pub(crate) fn vertices(&self) -> Option<&Expr> {
        match &self.kind {
            Kind::Graph { vertices, .. } | Kind::Parents { vertices, .. } => Some(vertices),
            Kind::Int { .. }
            | Kind::Ints { .. }
            | Kind::Str { .. }
            | Kind::Rows { .. }
            | Kind::Grid { .. }
            | Kind::TaggedRows { .. } => None,
        }
    }

    /// Whether it is printed as whole lines of its own.
    pub(crate) fn has_own_lines(&self) -> bool {
        match self.kind {
            Kind::Int { .. } | Kind::Ints { .. } | Kind::Str { .. } | Kind::Parents { .. } => false,
            Kind::Rows { .. }
            | Kind::Graph { .. }
            | Kind::Grid { .. }
            | Kind::TaggedRows { .. } => true,
        }
    }

    /// Whether this field's length depends on the integer field numbered `slot`.
    pub(crate) fn is_sized_by(&self, slot: usize) -> bool {
        self.lengths().any(|length| length.mentions(slot))
    }

    /// Whether the upper limit of this field's numbers depends on the field numbered `slot`.
    pub(crate) fn is_bounded_by(&self, slot: usize) -> bool {
        self.bounds().is_some_and(|[_, hi, _]| hi.mentions(slot))
    }

    /// Whether this field is a sequence with an upper limit that depends on the field numbered
    /// `slot`, as `a` depends on `m` in `1 <= a[i] <= m`.
    pub(crate) fn ranges_up_to(&self, slot: usize) -> bool {
        !self.is_int()
            && flatten(std::slice::from_ref(self)).iter().any(|field| field.is_bounded_by(slot))
    }

    /// The fields nested in this one, in a group for each layout of line. Plain rows have one
    /// group, tagged rows have one for each tag, and an integer has none.
    pub fn groups(&self) -> Vec<&[Self]> {
        match &self.kind {
            Kind::Rows { fields, .. } => vec![fields],
            Kind::TaggedRows { variants, .. } => variants.iter().map(|v| &v.1[..]).collect(),
            Kind::Grid { row: inner, .. } | Kind::Graph { weight: Some(inner), .. } => {
                vec![std::slice::from_ref(inner)]
            }
            Kind::Int { .. }
            | Kind::Ints { .. }
            | Kind::Str { .. }
            | Kind::Graph { weight: None, .. }
            | Kind::Parents { .. } => Vec::new(),
        }
    }

    pub(crate) fn groups_mut(&mut self) -> Vec<&mut [Self]> {
        match &mut self.kind {
            Kind::Rows { fields, .. } => vec![fields],
            Kind::TaggedRows { variants, .. } => {
                variants.iter_mut().map(|v| &mut v.1[..]).collect()
            }
            Kind::Grid { row: inner, .. } | Kind::Graph { weight: Some(inner), .. } => {
                vec![std::slice::from_mut(inner)]
            }
            Kind::Int { .. }
            | Kind::Ints { .. }
            | Kind::Str { .. }
            | Kind::Graph { weight: None, .. }
            | Kind::Parents { .. } => Vec::new(),
        }
    }

    /// For `line`, a row of this field: the nested fields that describe its values, and how many
    /// values come before those (1 for a tag, else 0). An unknown tag is read as the first tag.
    pub(crate) fn columns(&self, line: &[Value]) -> (&[Self], usize) {
        match &self.kind {
            Kind::Rows { fields, .. } => (fields, 0),
            Kind::TaggedRows { variants, .. } => {
                (&variants[variant_of(variants, line.first())].1, line.len().min(1))
            }
            Kind::Grid { row: inner, .. } | Kind::Graph { weight: Some(inner), .. } => {
                (std::slice::from_ref(inner), 0)
            }
            Kind::Int { .. }
            | Kind::Ints { .. }
            | Kind::Str { .. }
            | Kind::Graph { weight: None, .. }
            | Kind::Parents { .. } => (&[], 0),
        }
    }

    /// Calls `visit` with the fields and the values of each row or weight in `value`.
    pub fn visit_lines<'a>(
        &'a self,
        value: &'a Value,
        mut visit: impl FnMut(&'a [Self], &'a [Value]),
    ) {
        let mut visit = |line: &'a [Value]| {
            let (fields, skipped) = self.columns(line);
            visit(fields, &line[skipped..]);
        };
        match value {
            Value::Rows(rows) => rows.iter().for_each(|row| visit(row)),
            Value::Graph { edges, .. } => edges.iter().for_each(|e| visit(e.weights())),
            Value::Int(_) | Value::Ints(_) | Value::Str(_) => {}
        }
    }

    pub(crate) fn visit_lines_mut<'a, 'v>(
        &'a self,
        value: &'v mut Value,
        mut visit: impl FnMut(&'a [Self], &'v mut [Value]),
    ) {
        let mut visit = |line: &'v mut [Value]| {
            let (fields, skipped) = self.columns(line);
            visit(fields, &mut line[skipped..]);
        };
        match value {
            Value::Rows(rows) => rows.iter_mut().for_each(|row| visit(row)),
            Value::Graph { edges, .. } => {
                edges.iter_mut().for_each(|edge| visit(edge.weights_mut()));
            }
            Value::Int(_) | Value::Ints(_) | Value::Str(_) => {}
        }
    }
}

/// The index of the variant with this tag, or else 0.
pub(crate) fn variant_of(variants: &[(Value, Vec<Field>)], tag: Option<&Value>) -> usize {
    variants.iter().position(|(own, _)| Some(own) == tag).unwrap_or(0)
}

/// Calls `visit` on each field, those inside others included.
pub(crate) fn visit_all(fields: &mut [Field], visit: &mut impl FnMut(&mut Field)) {
    for field in fields {
        visit(field);
        field.groups_mut().into_iter().for_each(|group| visit_all(group, visit));
    }
}

/// Each field, followed by those nested in it. A field's index in this list is its [`Field::slot`].
pub(crate) fn flatten(fields: &[Field]) -> Vec<&Field> {
    let mut all = Vec::new();
    for field in fields {
        all.push(field);
        all.extend(field.groups().into_iter().flat_map(flatten));
    }
    all
}
