//! Builds a case field by field, working out the limits of each from the fields before it. A
//! [`Filler`] supplies the values. Parsing, enumerating, generating and fitting all go through this
//! walk, which is why they agree on what is legal.

use boyi_term::Interval;
use smallvec::{SmallVec, smallvec};

use crate::filler::{Filler, Graph, Grid, ListLimits, Tag, Word, domain, value};
use crate::graph::GraphShape;
use crate::sizes::possible_sizes;
use crate::{Case, Edge, Expr, Field, Flaw, Format, Int, Kind, Value};

/// This many letters count as one number towards the size of a case.
const LETTERS_PER_VALUE: Int = 8;

struct Walk<'a, F> {
    filler: &'a mut F,
    slots: SmallVec<[Int; 8]>,
    room: usize,
}

impl<F: Filler> Walk<'_, F> {
    /// Counts `count` more values against the limit on a case's size, [`Filler::MAX_VALUES`].
    /// `room` is what remains of that limit. Fails if `count` is negative or exceeds `room`.
    fn claim(&mut self, field: &Field, count: Int) -> Result<usize, Flaw> {
        if count > self.room as Int {
            self.filler.lacks_room();
        }
        let count =
            usize::try_from(count).ok().filter(|&count| count <= self.room).ok_or_else(|| {
                let problem =
                    format!("a length of {count} is negative, or over {} in all", F::MAX_VALUES);
                Flaw::new(field, problem)
            })?;
        self.room -= count;
        Ok(count)
    }

    fn length(&mut self, field: &Field, expr: &Expr, row: usize) -> Result<usize, Flaw> {
        self.claim(field, value(field, expr, &self.slots, row)?)
    }

    /// Evaluates one dimension of a grid or a graph, such as the height. Unlike `length`, it does
    /// not count against the limit on a case's size: the caller counts the total size afterwards.
    fn dimension(&mut self, field: &Field, expr: &Expr, row: usize) -> Result<usize, Flaw> {
        let length = self.length(field, expr, row)?;
        self.room += length;
        Ok(length)
    }

    /// Adds a value for each of `fields`.
    fn fill_all(
        &mut self,
        fields: &[Field],
        row: usize,
        values: &mut Vec<Value>,
    ) -> Result<(), Flaw> {
        values.reserve_exact(fields.len());
        for (index, field) in fields.iter().enumerate() {
            if field.has_own_lines() {
                self.filler.end_line(field)?;
            }
            values.push(self.fill(&fields[index..], row)?);
            if field.ends_line && row == 0 {
                self.filler.end_line(field)?;
            }
        }
        Ok(())
    }

    /// Gets a value for `fields[0]`. The rest of `fields` are the later ones of its case or row,
    /// which are needed to choose a size that a later graph can have.
    fn fill(&mut self, fields: &[Field], row: usize) -> Result<Value, Flaw> {
        let field = &fields[0];
        match &field.kind {
            Kind::Int { .. } => self.int(fields, row),
            Kind::Ints { len, distinct, sorted, has, .. } => {
                let len = self.length(field, len, row)?;
                let has =
                    has.as_ref().map(|has| value(field, has, &self.slots, row)).transpose()?;
                let plain = ListLimits::plain(field, len, &self.slots)?;
                let list = ListLimits { distinct: *distinct, sorted: *sorted, has, ..plain };
                let values = self.filler.list(&list)?;
                list.check(&values)?;
                Ok(Value::Ints(values))
            }
            Kind::Str { alphabet, has, .. } => self.word(field, alphabet, has, row),
            Kind::Rows { count, fields } => {
                let count = self.length(field, count, row)?;
                self.rows(field, count, |walk, row, values| walk.fill_all(fields, row, values))
            }
            Kind::TaggedRows { count, variants } => {
                let rows = self.length(field, count, row)?;
                self.rows(field, rows, |walk, row, values| {
                    let (tag, fields) =
                        &variants[walk.filler.tag(&Tag { field, variants, row, rows })?];
                    values.reserve_exact(1 + fields.len());
                    values.push(tag.clone());
                    walk.fill_all(fields, row, values)
                })
            }
            Kind::Graph { vertices, edges, properties, weight } => {
                let vertices = self.dimension(field, vertices, row)?;
                if vertices == 0 && properties.is_tree() {
                    return Err(Flaw::new(field, "a tree has at least one vertex"));
                }
                let edges = self.dimension(field, edges, row)?;
                self.claim(field, vertices.max(edges) as Int)?;
                let shape = GraphShape { vertices, edges, properties: *properties };
                Ok(Value::Graph { vertices, edges: self.edges(field, shape, weight.as_deref())? })
            }
            Kind::Parents { vertices, ordered } => {
                let vertices = self.length(field, vertices, row)?;
                if vertices == 0 {
                    return Err(Flaw::new(field, "a tree has at least one vertex"));
                }
                Ok(Value::Ints(self.filler.parents(field, vertices, *ordered)?))
            }
            Kind::Grid { height, width, row: line, distinct } => {
                let (height, width) =
                    (self.dimension(field, height, row)?, self.dimension(field, width, row)?);
                self.grid(line, height, width, *distinct)
            }
        }
    }

    fn int(&mut self, fields: &[Field], row: usize) -> Result<Value, Flaw> {
        let field = &fields[0];
        let mut domain = domain(field, &self.slots, row)?;
        if field.sizes_graph && F::CHOOSES_SIZES {
            let known = self.slots.iter().copied().map(Interval::point).collect();
            domain = possible_sizes(fields, domain, known, Interval::point(row as Int))
                .ok_or_else(|| Flaw::new(field, "no graph as declared has a size in its range"))?;
        }
        self.slots[field.slot] = self.filler.int(field, domain)?;
        Ok(Value::Int(self.slots[field.slot]))
    }

    fn word(
        &mut self,
        field: &Field,
        alphabet: &[char],
        has: &str,
        row: usize,
    ) -> Result<Value, Flaw> {
        let mut lengths = domain(field, &self.slots, row)?;
        let claimed = self.claim(field, lengths.lo / LETTERS_PER_VALUE)? as Int;
        let longest = lengths.lo + self.room as Int * LETTERS_PER_VALUE;
        if lengths.hi > longest {
            lengths.hi = longest;
            self.filler.lacks_room();
        }
        let limits = Word { field, lengths, alphabet, has };
        let word = limits.check(self.filler.word(&limits)?)?;
        let further = word.chars().count() as Int / LETTERS_PER_VALUE - claimed;
        self.room = self.room.saturating_sub(further as usize);
        Ok(Value::Str(word))
    }

    fn rows(
        &mut self,
        field: &Field,
        count: usize,
        fill_row: impl Fn(&mut Self, usize, &mut Vec<Value>) -> Result<(), Flaw>,
    ) -> Result<Value, Flaw> {
        let mut rows = Vec::new();
        for row in 1..=count {
            let (room, mut attempts, mut values) = (self.room, 1..F::ROW_ATTEMPTS, Vec::new());
            while let Err(flaw) = fill_row(self, row, &mut values) {
                // Do not retry when the case is within 1% of its size limit. The row probably
                // failed by being too long, and retrying would hide that the case is too large.
                if room < F::MAX_VALUES / 100 || attempts.next().is_none() {
                    return Err(flaw);
                }
                self.room = room;
                values.clear();
            }
            rows.push(values);
            self.filler.end_line(field)?;
        }
        Ok(Value::Rows(rows))
    }

    fn edges(
        &mut self,
        field: &Field,
        shape: GraphShape,
        weight: Option<&Field>,
    ) -> Result<Vec<Edge>, Flaw> {
        let GraphShape { vertices, edges, .. } = shape;
        if F::CHOOSES_SIZES && !shape.exists() {
            let problem = format!("no such graph has {vertices} vertices and {edges} edges");
            return Err(Flaw::new(field, problem));
        }
        let longest_weight = if F::CHOOSES_SIZES {
            (1 + self.room / edges.max(1)) as Int * LETTERS_PER_VALUE
        } else {
            Int::MAX
        };
        self.filler.graph(&Graph { field, shape, weight, longest_weight, slots: &self.slots })
    }

    fn grid(
        &mut self,
        row: &Field,
        height: usize,
        width: usize,
        distinct: bool,
    ) -> Result<Value, Flaw> {
        let alphabet =
            if let Kind::Str { alphabet, .. } = &row.kind { Some(&alphabet[..]) } else { None };
        let per_value = if alphabet.is_some() { LETTERS_PER_VALUE } else { 1 };
        self.claim(row, (height as Int * width as Int / per_value).max(height as Int))?;
        let cells = match alphabet {
            Some(alphabet) => {
                // Fail if `Format::narrowed` has ruled out this width.
                domain(row, &self.slots, 1)?;
                ListLimits::of_letters(row, height * width, alphabet.len())
            }
            None => ListLimits::plain(row, height * width, &self.slots)?,
        };
        let cells = ListLimits { distinct, period: width.max(1), ..cells };
        let grid = Grid { height, width, cells, alphabet };
        Ok(grid.rows(&self.filler.grid(&grid)?))
    }
}

impl Format {
    /// One case, with its values drawn from `filler`.
    pub(crate) fn walk<F: Filler>(&self, filler: &mut F) -> Result<Case, Flaw> {
        let mut walk = Walk { filler, slots: smallvec![0; self.spans.len()], room: F::MAX_VALUES };
        let mut values = Vec::with_capacity(self.fields.len());
        walk.fill_all(&self.fields, 0, &mut values)?;
        Ok(Case { values })
    }

    /// Like `walk`, but also refuses a case that could not be an input by itself: one that exceeds
    /// a limit on a sum over all cases, or that reads as the line that ends the input.
    pub(crate) fn build(&self, filler: &mut impl Filler) -> Result<Case, Flaw> {
        let case = self.walk(filler)?;
        if self.reads_as_closing_line(&case) {
            return Err(Flaw::new(&self.fields[0], "the case would read as the closing line"));
        }
        match self.sum_caps.iter().find(|cap| cap.amount(&case) > cap.limit) {
            Some(cap) => {
                Err(Flaw::new(&self.fields[cap.field], format!("the sum exceeds {}", cap.limit)))
            }
            None => Ok(case),
        }
    }
}
