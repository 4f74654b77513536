//! Fitting: turns a draft, a case that may be illegal, into a legal case that is close to it.

use hashbrown::HashSet;

use crate::domain::Domain;
use crate::field::variant_of;
use crate::filler::{Filler, Graph, Grid, ListLimits, Tag, Word, rank_of};
use crate::graph::mend::{mend, mend_parents};
use crate::{Case, Edge, Field, Flaw, Format, Int, Kind, Value};

impl Format {
    /// The legal case nearest to `draft`: numbers are clamped, sequences are cut or padded, and
    /// graphs lose or gain edges. A legal case comes back unchanged.
    pub fn fit(&self, draft: &Case) -> Result<Case, Flaw> {
        let mut drafts = vec![Vec::new(); self.spans.len()];
        gather(&self.fields, &draft.values, &mut drafts);
        drafts.iter_mut().for_each(|values| values.reverse());
        self.build(&mut Refit { drafts })
    }

    /// Whether `case` is legal.
    pub fn admits(&self, case: &Case) -> bool {
        self.fit(case).is_ok_and(|fitted| fitted == *case)
    }

    /// `case` with every number and weight as great as it can be. Its words, tags and edges stay.
    pub fn maximised(&self, case: &Case) -> Result<Case, Flaw> {
        let mut draft = case.clone();
        maximise(&self.fields, &mut draft.values);
        self.fit(&draft)
    }
}

fn maximise(fields: &[Field], values: &mut [Value]) {
    for (field, value) in fields.iter().zip(values) {
        match value {
            Value::Int(x) => *x = Int::MAX,
            Value::Ints(list) if field.has_range() => list.fill(Int::MAX),
            Value::Rows(_) | Value::Graph { .. } => field.visit_lines_mut(value, maximise),
            Value::Ints(_) | Value::Str(_) => {}
        }
    }
}

/// The draft's value for one occurrence of a field. `None` if the draft is too short to have one.
type FieldDraft<'a> = Option<&'a Value>;

fn gather<'a>(fields: &'a [Field], values: &'a [Value], drafts: &mut [Vec<FieldDraft<'a>>]) {
    for (index, field) in fields.iter().enumerate() {
        let draft = values.get(index);
        match (&field.kind, draft) {
            (Kind::Rows { .. } | Kind::TaggedRows { .. }, Some(value @ Value::Rows(rows))) => {
                if matches!(field.kind, Kind::TaggedRows { .. }) {
                    drafts[field.slot].extend(rows.iter().map(|row| row.first()));
                }
                field.visit_lines(value, |fields, values| gather(fields, values, drafts));
            }
            (Kind::Rows { .. } | Kind::TaggedRows { .. }, _) => {}
            (
                Kind::Int { .. }
                | Kind::Ints { .. }
                | Kind::Str { .. }
                | Kind::Graph { .. }
                | Kind::Parents { .. },
                _,
            ) => drafts[field.slot].push(draft),
            (Kind::Grid { row, .. }, _) => drafts[row.slot].push(draft),
        }
    }
}

struct Refit<'a> {
    /// For each field, indexed by [`Field::slot`], a stack of the draft's values that are still to
    /// be used. A field inside a row has one value for each row.
    drafts: Vec<Vec<FieldDraft<'a>>>,
}

impl<'a> Refit<'a> {
    fn next(&mut self, field: &Field) -> FieldDraft<'a> {
        self.drafts[field.slot].pop().flatten()
    }

    fn next_list(&mut self, field: &Field) -> &'a [Int] {
        if let Some(Value::Ints(draft)) = self.next(field) { draft } else { &[] }
    }
}

impl Filler for Refit<'_> {
    fn int(&mut self, field: &Field, domain: Domain) -> Result<Int, Flaw> {
        Ok(domain.clamp(if let Some(Value::Int(x)) = self.next(field) { *x } else { 0 }))
    }

    fn list(&mut self, list: &ListLimits) -> Result<Vec<Int>, Flaw> {
        fit_list(list, self.next_list(list.field).to_vec())
    }

    fn word(&mut self, word: &Word) -> Result<String, Flaw> {
        let draft = if let Some(Value::Str(draft)) = self.next(word.field) { draft } else { "" };
        Ok(fit_word(word, draft))
    }

    fn graph(&mut self, graph: &Graph) -> Result<Vec<Edge>, Flaw> {
        let draft = self.next(graph.field);
        let full = if let Some(Value::Graph { edges, .. }) = draft { &edges[..] } else { &[] };
        let edges = mend(full.iter().map(Edge::ends), graph.shape);
        if let Some(weight) = graph.weight {
            let weights = edges.iter().rev().map(|&(_, index)| full.get(index?)?.weight.as_deref());
            self.drafts[weight.slot] = weights.collect();
        }
        self.weighed(graph, edges.into_iter().map(|(ends, _)| ends))
    }

    fn parents(&mut self, field: &Field, vertices: usize, ordered: bool) -> Result<Vec<Int>, Flaw> {
        Ok(mend_parents(self.next_list(field), vertices, ordered))
    }

    fn grid(&mut self, grid: &Grid) -> Result<Vec<Int>, Flaw> {
        let rows =
            if let Some(Value::Rows(rows)) = self.next(grid.cells.field) { &rows[..] } else { &[] };
        let mut cells = Vec::with_capacity(grid.cells.len);
        for (nth, row) in (1..=grid.height).zip(rows) {
            match (row.first(), grid.alphabet) {
                (Some(Value::Ints(list)), None) => cells.extend(list),
                (Some(Value::Str(word)), Some(alphabet)) => {
                    cells.extend(word.chars().map(|letter| rank_of(letter, alphabet)));
                }
                _ => {}
            }
            cells.resize(nth * grid.width, 0);
        }
        fit_list(&grid.cells, cells)
    }

    fn tag(&mut self, tag: &Tag) -> Result<usize, Flaw> {
        Ok(variant_of(tag.variants, self.next(tag.field)))
    }
}

/// The legal list nearest to `values`.
pub(crate) fn fit_list(list: &ListLimits, mut values: Vec<Int>) -> Result<Vec<Int>, Flaw> {
    values.resize(list.len, 0);
    if let Some(domain) = list.shared {
        values.iter_mut().for_each(|x| *x = domain.clamp(*x));
    } else {
        for (index, x) in values.iter_mut().enumerate() {
            *x = list.domain(index)?.clamp(*x);
        }
    }
    if let Some(needed) = list.has.filter(|needed| !values.contains(needed)) {
        let places = (0..list.len).filter(|&i| list.domain(i).is_ok_and(|d| d.contains(needed)));
        if let Some(nearest) = places.min_by_key(|&index| values[index].abs_diff(needed)) {
            values[nearest] = needed;
        }
    }
    if list.distinct {
        replace_repeats(list, &mut values)?;
    }
    if list.sorted {
        values.sort_unstable();
        for (index, &x) in values.iter().enumerate() {
            if !list.domain(index)?.contains(x) {
                return Err(Flaw::new(list.field, "the values leave their ranges when sorted"));
            }
        }
    }
    Ok(values)
}

/// Replaces each repeat in `values` by an unused legal value, taking those nearest to zero first.
fn replace_repeats(list: &ListLimits, values: &mut [Int]) -> Result<(), Flaw> {
    let mut taken = HashSet::new();
    let repeats: Vec<usize> = (0..values.len()).filter(|&i| !taken.insert(values[i])).collect();
    // Each search for an unused value resumes where the last one ended, so the total is linear.
    let mut next = 0;
    for index in repeats {
        let domain = list.domain(index)?;
        let start = next.min(domain.count());
        let rank = ((start..domain.count()).chain(0..start))
            .find(|&rank| taken.insert(domain.nth(rank)))
            .ok_or_else(|| Flaw::new(list.field, "the range holds too few distinct values"))?;
        (values[index], next) = (domain.nth(rank), rank + 1);
    }
    Ok(())
}

pub(crate) fn fit_word(word: &Word, draft: &str) -> String {
    let first = word.alphabet[0];
    let needed = word.has.chars().count();
    let len = word.lengths.clamp(draft.chars().count().max(needed) as Int) as usize;
    let letters = draft.chars().map(|c| if word.alphabet.contains(&c) { c } else { first });
    let fitted: String = letters.chain(std::iter::repeat(first)).take(len).collect();
    if fitted.contains(word.has) || needed > len {
        fitted
    } else {
        fitted.chars().take(len - needed).chain(word.has.chars()).collect()
    }
}
