//! What the sizes of a case can be, worked out before its fields are known.
//!
//! A span is an interval that holds every value of a field, and perhaps more. So a value that lies
//! outside it has no legal case.

use boyi_term::Interval;

use crate::domain::Domain;
use crate::expr::{ANY_BOUND, MAX_BOUND};
use crate::{Expr, Field, Int, Kind};

/// The most rounds in which [`possible_sizes`] removes impossible graph sizes from each end of a
/// range. Interval arithmetic treats `n` and `n + 1` as unrelated, so one round may miss some. If
/// an impossible size survives every round and is drawn, generation tries again.
const TRIMS: usize = 8;
/// The range of `i`, the index of an element or row, when the sequence's length is not known.
const ANY_INDEX: Interval = Interval { lo: 0, hi: MAX_BOUND };

/// For each field, indexed by [`Field::slot`], an interval that holds all its legal numbers. For a
/// field with no numbers of its own, such as a word, the interval holds the length.
pub(crate) fn declared_spans(fields: &[Field]) -> Vec<Interval> {
    let mut spans = vec![ANY_BOUND; crate::field::flatten(fields).len()];
    fill_spans(fields, &mut spans, ANY_INDEX);
    spans
}

fn fill_spans(fields: &[Field], spans: &mut [Interval], row: Interval) {
    for (index, field) in fields.iter().enumerate() {
        let length = field.lengths().last().map(|length| length.span(spans, row));
        let items = length.map_or(row, |length| Interval { lo: 1, hi: length.hi.max(1) });
        let mut span = match (field.bounds(), &field.kind) {
            (Some([lo, hi, _]), _) => between(lo, hi, spans, items),
            (None, Kind::Str { shortest, longest, .. }) => between(shortest, longest, spans, row),
            (None, _) => length.unwrap_or(ANY_BOUND),
        };
        if field.sizes_graph
            && let Some(whole) = Domain::new(span.lo, span.hi, 1)
            && let Some(part) = possible_sizes(&fields[index..], whole, spans.to_vec(), row)
        {
            span = Interval { lo: part.lo, hi: part.hi };
        }
        spans[field.slot] = span;
        field.groups().into_iter().for_each(|group| fill_spans(group, spans, items));
    }
}

fn between(lo: &Expr, hi: &Expr, spans: &[Interval], index: Interval) -> Interval {
    Interval { lo: lo.span(spans, index).lo, hi: hi.span(spans, index).hi }
}

/// Narrows `domain`, the range of the integer `fields[0]`, to the values for which the later graphs
/// can exist. For a connected graph with `m <= 10` edges, `n` is at most 11. `spans` holds the
/// range of each earlier field.
pub(crate) fn possible_sizes(
    fields: &[Field],
    mut domain: Domain,
    mut spans: Vec<Interval>,
    row: Interval,
) -> Option<Domain> {
    let mut is_hopeless = |a: Int, b: Int| {
        spans[fields[0].slot] = Interval { lo: a.min(b), hi: a.max(b) };
        rules_out_a_graph(&fields[1..], &mut spans, row)
    };
    for from_below in [true, false] {
        for _ in 0..TRIMS {
            let (end, step) =
                if from_below { (domain.lo, domain.step) } else { (domain.hi, -domain.step) };
            if !is_hopeless(end, end) {
                break;
            }
            let (mut hopeless, mut too_many) = (1, domain.count() as Int + 1);
            while hopeless + 1 < too_many {
                let middle = hopeless.midpoint(too_many);
                if is_hopeless(end, end + (middle - 1) * step) {
                    hopeless = middle;
                } else {
                    too_many = middle;
                }
            }
            let end = end + hopeless * step;
            let (lo, hi) = if from_below { (end, domain.hi) } else { (domain.lo, end) };
            domain = Domain::new(lo, hi, domain.step)?;
        }
    }
    Some(domain)
}

fn rules_out_a_graph(fields: &[Field], spans: &mut [Interval], row: Interval) -> bool {
    fields.iter().any(|field| {
        if let Kind::Int { lo, hi, .. } = &field.kind {
            let (own, window) = (between(lo, hi, spans, row), field.window);
            let (lo, hi) = window.map_or((own.lo, own.hi), |w| (own.lo.max(w.0), own.hi.min(w.1)));
            spans[field.slot] = Interval { lo, hi };
            return lo > hi;
        }
        let Kind::Graph { vertices, edges, properties, .. } = &field.kind else { return false };
        let (vertices, edges) = (vertices.span(spans, row), edges.span(spans, row));
        vertices.hi < 0
            || edges.hi < properties.fewest_edges(vertices.lo)
            || edges.lo > properties.most_edges(vertices.hi)
    })
}

/// The most numbers and letters that `field` can hold.
pub(crate) fn most_values(field: &Field, spans: &[Interval]) -> Int {
    let items = field.lengths().last().map_or(1, |length| length.span(spans, ANY_INDEX).hi.max(0));
    let line = |fields: &[Field]| {
        fields.iter().fold(0, |sum: Int, field| sum.saturating_add(most_values(field, spans)))
    };
    let own = match field.kind {
        Kind::Rows { .. } | Kind::Grid { .. } => 0,
        Kind::Int { .. } | Kind::Ints { .. } | Kind::Str { .. } | Kind::Parents { .. } => 1,
        Kind::Graph { .. } => 2,
        Kind::TaggedRows { ref variants, .. } => {
            variants.iter().map(|(tag, _)| crate::Size::of_value(tag).values()).max().unwrap_or(0)
        }
    };
    let inner = field.groups().into_iter().map(line).max().unwrap_or(0);
    items.saturating_mul(inner.saturating_add(own as Int)).min(MAX_BOUND)
}
