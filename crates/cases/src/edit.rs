//! The edits that shrinking tries on one case. An edit may leave the case illegal, so
//! [`Format::fit`] then turns it into the nearest legal case.

mod cut;
mod letters;
mod numbers;
pub(crate) mod places;
mod vertices;

use std::ops::Range;

use self::cut::{Link, RangeCut};
use self::letters::Respelling;
use self::numbers::{How, Which, compress, lower};
use self::places::{numbers, visit_values, words};
use crate::graph::contract::Removal;
use crate::{Case, Field, Format, Int, Kind, Value};

/// Edits that change a single number, letter, row or end of an edge are tried only on the first
/// this many of each in a case.
const FEW: usize = 24;
/// If a case with rows or a graph has more values than this, edits of a single value are tried only
/// on the first value. Making so large a case legal again after each edit is slow, and hundreds of
/// useless edits would use up the time for shrinking.
const HUGE: usize = 10_000;
/// A case with at most this many numbers also has them edited two at a time.
const VERY_FEW: usize = 5;
/// In a graph of at most this many vertices, shrinking tries swapping the labels of every pair.
const FEW_VERTICES: usize = 8;
/// How many of the first letters of the alphabet, or of the lowest vertices, are tried in place of
/// one letter or one end of an edge.
const SIMPLEST: usize = 3;

#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Cut(RangeCut),
    /// Removes equally many items from both ends. This keeps a symmetry, such as that of a
    /// palindrome.
    Trim(RangeCut),
    /// Removes the same range of items from several fields at once, for a problem whose `valid`
    /// function requires their lengths to match.
    Together(Vec<RangeCut>),
    Numbers(Which, How),
    /// Makes the numbers small but keeps their order, their parity, and which differ by 1. So 100,
    /// 101, 500 become 2, 3, 6.
    Compress,
    /// Sort each list, word and set of edges.
    Sort,
    /// Sort the edges alone.
    SortEdges,
    /// Exchange two numbers.
    Swap(usize, usize),
    Letters(Respelling),
    /// Move one end of an edge, or give a vertex another parent.
    Rewire {
        place: usize,
        vertex: usize,
    },
    /// Exchanges vertices (or list indices) `a` and `b` everywhere in the case. The integer field
    /// numbered `slot` says how many vertices or indices there are.
    Exchange {
        slot: usize,
        a: usize,
        b: usize,
    },
    /// Gives another tag to one row of the field with this index.
    Retag {
        field: usize,
        row: usize,
        tag: Value,
    },
}

/// Ranges to remove from a sequence of `len` items, the largest first.
pub(crate) fn ranges(len: usize) -> Vec<Range<usize>> {
    let finest = if len <= 2 * FEW { 1 } else { len / 8 };
    let sizes =
        std::iter::successors(Some(len / 2), |size| Some(size / 2)).take_while(|&size| size > 0);
    // Also try the next smaller even size, since the fault may depend on the parity of the length.
    let sizes = sizes.flat_map(|size| [Some(size), (size > 2 && size % 2 == 1).then(|| size - 1)]);
    let mut all = Vec::new();
    for size in sizes.flatten().chain((len > 2).then_some(2)).chain((len == 1).then_some(1)) {
        let stride = if len <= FEW / 2 { 1 } else { size };
        let starts = (0..=len - size).rev().step_by(stride);
        let limit = if size >= finest { usize::MAX } else { 1 };
        all.extend(starts.take(limit).chain([0]).map(|start| start..start + size));
    }
    all
}

/// The value of a length field, or the length of a word whose length may vary. 0 for any other
/// field.
fn own_length((field, value): (&Field, &Value)) -> usize {
    match (value, &field.kind) {
        (Value::Int(len), _) if field.is_length => usize::try_from(*len).unwrap_or(0),
        (Value::Str(word), Kind::Str { shortest, longest, .. }) if shortest != longest => {
            word.chars().count()
        }
        _ => 0,
    }
}

/// The edits that remove the same range of items from several fields at once: from each group of
/// fields with equal `lengths`, and from all fields that have a length.
fn joint_cuts(lengths: &[usize], has_other_ints: bool) -> Vec<Edit> {
    let fields_with = |test: &dyn Fn(usize) -> bool| {
        Vec::from_iter(
            (0..lengths.len()).filter(|&field| lengths[field] > 0 && test(lengths[field])),
        )
    };
    let mut groups = Vec::from_iter(lengths.iter().map(|&own| fields_with(&|other| other == own)));
    groups.push(fields_with(&|_| true));
    groups.retain(|group| group.len() > 1);
    groups.sort_unstable();
    groups.dedup();
    let mut edits = Vec::new();
    for group in groups {
        let shortest = group.iter().map(|&field| lengths[field]).min().unwrap_or(0);
        for range in ranges(shortest) {
            for lowering in
                [0, range.len() as Int].into_iter().take(1 + usize::from(has_other_ints))
            {
                let cuts = group.iter().map(|&field| RangeCut {
                    field,
                    range: range.clone(),
                    link: Link::Lower(if field == group[0] { lowering } else { 0 }),
                    removal: Removal::Contract,
                });
                edits.push(Edit::Together(cuts.collect()));
            }
        }
    }
    edits
}

/// For rows with words of varying length, the edits that remove the same range from every word.
fn cuts_in_rows(format: &Format, case: &Case) -> Vec<Edit> {
    let mut longest = 0;
    for (field, value) in format.fields.iter().zip(&case.values) {
        field.visit_lines(value, |fields, values| {
            let is_word = |(_, value): &(&Field, &Value)| matches!(value, Value::Str(_));
            longest =
                fields.iter().zip(values).filter(is_word).map(own_length).fold(longest, usize::max);
        });
    }
    ranges(longest).into_iter().map(|range| Edit::Letters(Respelling::Cut(range))).collect()
}

/// The edits that remove values.
pub(crate) fn cuts(format: &Format, case: &Case) -> Vec<Edit> {
    let has_other_ints = format.fields.iter().any(|field| field.is_int() && !field.is_length);
    let all = format.all_fields();
    let lengths = Vec::from_iter(format.fields.iter().zip(&case.values).map(own_length));
    let mut edits = joint_cuts(&lengths, has_other_ints);
    edits.extend(cuts_in_rows(format, case));
    for (index, (field, &len)) in format.fields.iter().zip(&lengths).enumerate() {
        let has_positions = all.iter().any(|other| other.is_bounded_by(field.slot));
        let is_loose_graph = |other: &&Field| {
            matches!(&other.kind, Kind::Graph { vertices, properties, .. }
                if vertices.mentions(field.slot) && !properties.is_tree())
        };
        let removals = [Removal::Delete, Removal::Contract];
        let removals = &removals[usize::from(!all.iter().any(is_loose_graph))..];
        let cut = |range: &Range<usize>, link, removal| RangeCut {
            field: index,
            range: range.clone(),
            link,
            removal,
        };
        let lowerings = |amounts: [usize; 3]| {
            amounts.map(|by| Link::Lower(by as Int)).into_iter().take(if has_other_ints {
                3
            } else {
                1
            })
        };
        let trims = std::iter::successors(Some(len / 4), |each| Some(each / 2));
        for each in trims.take_while(|&each| each > 0) {
            let trim = |link| Edit::Trim(cut(&(len - each..len), link, Removal::Contract));
            edits.extend(lowerings([0, each, 2 * each]).map(trim));
        }
        for range in ranges(len) {
            let links = lowerings([0, range.len(), range.len().div_ceil(2)]);
            for link in links.chain(has_positions.then_some(Link::Renumber)) {
                edits.extend(removals.iter().map(|&removal| Edit::Cut(cut(&range, link, removal))));
            }
        }
    }
    edits
}

/// The edits that simplify values, such as lowering numbers and replacing letters. Those that
/// remove whole ranges of a top-level sequence are in [`cuts`].
pub(crate) fn reductions(format: &Format, case: &Case) -> Vec<Edit> {
    let mut copy = case.clone();
    let values: Vec<Int> = numbers(&format.fields, &mut copy.values).iter().map(|x| **x).collect();
    let is_huge = format.fields.iter().any(Field::has_own_lines) && case.value_count() > HUGE;
    let most_single_edits = if is_huge { 1 } else { FEW };
    let singles = 0..values.len().min(most_single_edits);
    let few = if values.len() <= VERY_FEW { values.len() } else { 0 };
    let pairs = || (0..few).flat_map(|i| (0..few).map(move |j| (i, j))).filter(|(i, j)| i != j);

    let mut edits = vec![
        Edit::Numbers(Which::All, How::Lower(Int::MAX)),
        Edit::Compress,
        Edit::Letters(Respelling::Relabel),
    ];
    edits.extend(
        pairs().flat_map(|(i, j)| [1, 0].map(|c| Edit::Numbers(Which::One(i), How::Modulo(j, c)))),
    );
    let mut groups = vec![Which::All];
    groups.extend(singles.flat_map(|i| [Which::One(i), Which::AtLeast(i), Which::EqualTo(i)]));
    groups.extend(pairs().filter(|(i, j)| i < j).map(|(i, j)| Which::Pair(i, j)));
    let top_bit = values.iter().map(|x| x.unsigned_abs()).max().and_then(u128::checked_ilog2);
    let bits = top_bit.into_iter().flat_map(|top| (0..=top).rev());
    let amounts: Vec<Int> =
        [Int::MAX].into_iter().chain(bits.map(|bit| 1 << bit)).chain([6, 3]).collect();
    for which in groups {
        edits.push(Edit::Numbers(which, How::Halve));
        edits.extend(amounts.iter().map(|&amount| Edit::Numbers(which, How::Lower(amount))));
    }
    edits.extend(respellings(format, &mut copy, most_single_edits).into_iter().map(Edit::Letters));
    edits.push(Edit::Sort);
    edits.extend(pairs().filter(|(i, j)| i < j).map(|(i, j)| Edit::Swap(i, j)));
    edits.extend(rewirings(format, &mut copy, most_single_edits));
    edits.extend(retaggings(format, case, most_single_edits));
    edits
}

fn respellings(format: &Format, case: &mut Case, most_single_edits: usize) -> Vec<Respelling> {
    let lengths: Vec<usize> =
        words(&format.fields, &mut case.values).iter().map(|word| word.1.chars().count()).collect();
    let longest = lengths.iter().copied().max().unwrap_or(0);
    let mut all = Vec::from_iter(ranges(longest).into_iter().map(Respelling::Blank));
    // If the case has only one word and it is not in a row, `cuts` already removes its letters.
    let has_lone_word = matches!(lengths[..], [_])
        && case.values.iter().any(|value| matches!(value, Value::Str(_)));
    if longest > 0 && !has_lone_word {
        all.push(Respelling::Cut(0..longest));
        all.push(Respelling::Compress);
        for place in 0..lengths.iter().sum::<usize>().min(most_single_edits) {
            all.push(Respelling::Remove(place));
            all.extend((0..SIMPLEST).map(|rank| Respelling::Set { place, rank }));
        }
    }
    all
}

fn rewirings(format: &Format, case: &mut Case, most_single_edits: usize) -> Vec<Edit> {
    let ends = vertices::ends(&format.fields, &mut case.values);
    let mut edits = Vec::from_iter((!ends.is_empty()).then_some(Edit::SortEdges));
    for (field, value) in format.fields.iter().zip(&case.values) {
        let slot = field.slot;
        let counts = |other: &Field| other.vertices().is_some_and(|n| n.slot() == Some(slot));
        if let Value::Int(count) = *value
            && (0..=FEW_VERTICES as Int).contains(&count)
            && (format.fields.iter().any(counts) || (field.is_length && field.bounds_a_sequence))
        {
            for b in 2..=count as usize {
                edits.extend((1..b).map(|a| Edit::Exchange { slot, a, b }));
            }
        }
    }
    for (place, &end) in ends.iter().enumerate().take(most_single_edits) {
        let lesser = (1..end).filter(|&vertex| vertex <= SIMPLEST || vertex + 1 == end);
        edits.extend(lesser.map(|vertex| Edit::Rewire { place, vertex }));
    }
    edits
}

fn retaggings(format: &Format, case: &Case, most_single_edits: usize) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (index, (field, value)) in format.fields.iter().zip(&case.values).enumerate() {
        if let (Kind::TaggedRows { variants, .. }, Value::Rows(rows)) = (&field.kind, value) {
            for row in 0..rows.len().min(most_single_edits) {
                let retag =
                    |(tag, _): &(Value, _)| Edit::Retag { field: index, row, tag: tag.clone() };
                edits.extend(variants.iter().map(retag));
            }
        }
    }
    edits
}

impl Edit {
    /// The same edit with twice the amount, to try after this one has worked. Lowering 10^9 by 3 at
    /// a time would take hours. Powers of two are left alone, since each of them is tried anyway.
    pub(crate) fn doubled(&self) -> Option<Self> {
        let Self::Numbers(which, How::Lower(amount)) = *self else { return None };
        let doubled = amount.checked_mul(2).filter(|_| amount.count_ones() > 1)?;
        Some(Self::Numbers(which, How::Lower(doubled)))
    }

    /// A copy of `case` with this edit made, which need not be legal. `None` if nothing changes, or
    /// if the edit is out of range because `case` has shrunk since the edit was listed.
    pub(crate) fn apply(&self, format: &Format, case: &Case) -> Option<Case> {
        let mut draft = case.clone();
        let (fields, values) = (&format.fields[..], &mut draft.values[..]);
        match self {
            Self::Cut(cut) => cut.apply(fields, values)?,
            Self::Together(cuts) => cuts.iter().try_for_each(|cut| cut.apply(fields, values))?,
            Self::Trim(end) => {
                end.apply(fields, values)?;
                let start = RangeCut { range: 0..end.range.len(), link: Link::Lower(0), ..*end };
                start.apply(fields, values)?;
            }
            Self::Numbers(which, how) => lower(numbers(fields, values), *which, *how)?,
            &Self::Swap(i, j) => {
                let mut numbers = numbers(fields, values);
                let [a, b] = numbers.get_disjoint_mut([i, j]).ok()?;
                std::mem::swap(*a, *b);
            }
            Self::Compress => compress(numbers(fields, values)),
            Self::Sort => {
                Respelling::Sort.apply(words(fields, values));
                visit_values(fields, values, &mut |field, value| {
                    vertices::sort_edges(field, value);
                    if let Value::Ints(list) = value {
                        list.sort_unstable();
                    }
                });
            }
            Self::SortEdges => visit_values(fields, values, &mut vertices::sort_edges),
            Self::Letters(respelling) => respelling.apply(words(fields, values)),
            &Self::Rewire { place, vertex } => vertices::rewire(fields, values, place, vertex),
            &Self::Exchange { slot, a, b } => vertices::exchange(fields, values, slot, a, b),
            Self::Retag { field, row, tag } => {
                let Value::Rows(rows) = &mut values[*field] else { return None };
                rows.get_mut(*row)?[0].clone_from(tag);
            }
        }
        (draft != *case).then_some(draft)
    }
}
