//! The ways to make one case smaller. An edit gives a draft, which is then fitted to the format.

use std::ops::Range;

use crate::{Case, Field, Format, Int, Kind, Value};

/// With more numbers or letters than this, only the first ones are edited one at a time.
const FEW: usize = 24;
/// With at most this many numbers, they are also edited in pairs.
const VERY_FEW: usize = 5;

#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// Remove a range from the sequences that the field at this index sizes, or from the word itself,
    /// and lower the other integer fields by `linked`.
    Cut {
        field: usize,
        range: Range<usize>,
        linked: Int,
    },
    /// The same with as many removed from each end, for a fault that depends on a symmetry.
    Trim {
        field: usize,
        len: usize,
        each: usize,
        linked: Int,
    },
    Numbers(Which, How),
    /// Close up the gaps between numbers, keeping their order, their parity, and which are adjacent.
    Compress,
    Sort,
    /// Exchange two numbers.
    Swap(usize, usize),
    /// Set the letters in a range of each word to the first of the alphabet.
    Blank(Range<usize>),
    /// Rename the letters in order of appearance.
    Relabel,
}

/// Places among the numbers of a case that are not lengths.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Which {
    All,
    One(usize),
    Pair(usize, usize),
    EqualTo(usize),
    AtLeast(usize),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum How {
    Lower(Int),
    Halve,
    /// Reduce modulo another number plus a constant.
    Modulo(usize, Int),
}

/// Ranges to remove from a sequence of `len` items, the largest first.
pub(crate) fn ranges(len: usize) -> Vec<Range<usize>> {
    let finest = if len <= 2 * FEW { 1 } else { len / 8 };
    let sizes =
        std::iter::successors(Some(len / 2), |size| Some(size / 2)).take_while(|&size| size > 0);
    // Removing an even number keeps a parity on which the fault may depend.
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

/// The edits that remove values.
pub(crate) fn cuts(format: &Format, case: &Case) -> Vec<Edit> {
    let is_free_int = |field: &Field| matches!(field.kind, Kind::Int { .. }) && !field.is_length;
    let has_links = format.fields.iter().any(is_free_int);
    let mut edits = Vec::new();
    for (index, (field, value)) in format.fields.iter().zip(&case.values).enumerate() {
        let len = match value {
            Value::Int(len) if field.is_length => usize::try_from(*len).unwrap_or(0),
            Value::Str(word) => word.chars().count(),
            _ => 0,
        };
        let trims = std::iter::successors(Some(len / 4), |each| Some(each / 2))
            .take_while(|&each| each > 0);
        for each in trims {
            let links = &[0, each, 2 * each][..if has_links { 3 } else { 1 }];
            edits.extend(links.iter().map(|&linked| Edit::Trim {
                field: index,
                len,
                each,
                linked: linked as Int,
            }));
        }
        for range in ranges(len) {
            let size = range.len() as Int;
            let links = if has_links { vec![0, size, (size + 1) / 2] } else { vec![0] };
            edits.extend(links.into_iter().map(|linked| Edit::Cut {
                field: index,
                range: range.clone(),
                linked,
            }));
        }
    }
    edits
}

/// The edits that keep every length.
pub(crate) fn reductions(format: &Format, case: &Case) -> Vec<Edit> {
    let mut copy = case.clone();
    let values: Vec<Int> = numbers(&format.fields, &mut copy.values).iter().map(|x| **x).collect();
    let singles = 0..values.len().min(FEW);
    let few = if values.len() <= VERY_FEW { values.len() } else { 0 };
    let pairs = || (0..few).flat_map(|i| (0..few).map(move |j| (i, j))).filter(|(i, j)| i != j);

    let mut edits =
        vec![Edit::Numbers(Which::All, How::Lower(Int::MAX)), Edit::Compress, Edit::Relabel];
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
    let word_len =
        |value: &Value| if let Value::Str(word) = value { word.chars().count() } else { 0 };
    let longest =
        leaves(&format.fields, &mut copy.values).iter().map(|leaf| word_len(leaf.1)).max();
    edits.extend(ranges(longest.unwrap_or(0)).into_iter().map(Edit::Blank));
    edits.push(Edit::Sort);
    edits.extend(pairs().filter(|(i, j)| i < j).map(|(i, j)| Edit::Swap(i, j)));
    edits
}

impl Edit {
    /// Twice this step, unless that is listed anyway. Going down from 10^9 by threes would take hours.
    pub(crate) fn doubled(&self) -> Option<Self> {
        match *self {
            Self::Numbers(which, How::Lower(amount)) if amount.count_ones() > 1 => {
                Some(Self::Numbers(which, How::Lower(amount.checked_mul(2)?)))
            }
            _ => None,
        }
    }

    /// The draft that this edit makes of `case`, which may have shrunk since the edit was listed.
    pub(crate) fn apply(&self, format: &Format, case: &Case) -> Option<Case> {
        let mut draft = case.clone();
        let (fields, values) = (&format.fields[..], &mut draft.values[..]);
        match self {
            Self::Cut { field, range, linked } => cut(fields, values, *field, range, *linked)?,
            &Self::Trim { field, len, each, linked } => {
                cut(fields, values, field, &(len - each..len), linked)?;
                cut(fields, values, field, &(0..each), 0)?;
            }
            Self::Numbers(which, how) => lower(numbers(fields, values), *which, *how)?,
            &Self::Swap(i, j) => {
                let mut numbers = numbers(fields, values);
                let [a, b] = numbers.get_disjoint_mut([i, j]).ok()?;
                std::mem::swap(*a, *b);
            }
            Self::Compress => compress(numbers(fields, values)),
            _ => leaves(fields, values)
                .into_iter()
                .for_each(|(field, value)| self.reorder(field, value)),
        }
        (draft != *case).then_some(draft)
    }

    fn reorder(&self, field: &Field, value: &mut Value) {
        match (self, &field.kind, value) {
            (Self::Sort, _, Value::Ints(list)) => list.sort_unstable(),
            (Self::Sort, _, Value::Tree(edges)) => {
                edges.iter_mut().for_each(|(u, v)| (*u, *v) = (*u.min(v), *u.max(v)));
                edges.sort_unstable();
            }
            (_, Kind::Str { alphabet, .. }, Value::Str(word)) => {
                let mut letters: Vec<char> = word.chars().collect();
                match self {
                    Self::Blank(range) => {
                        letters.get_mut(range.clone()).unwrap_or_default().fill(alphabet[0])
                    }
                    Self::Relabel => relabel(&mut letters, alphabet),
                    _ => letters.sort_unstable(),
                }
                *word = letters.into_iter().collect();
            }
            _ => {}
        }
    }
}

fn relabel(letters: &mut [char], alphabet: &[char]) {
    let mut seen = Vec::new();
    for letter in letters {
        let rank = seen.iter().position(|known| known == letter).unwrap_or_else(|| {
            seen.push(*letter);
            seen.len() - 1
        });
        *letter = alphabet[rank];
    }
}

/// Every value that is not a list of rows, with its field.
fn leaves<'a>(fields: &'a [Field], values: &'a mut [Value]) -> Vec<(&'a Field, &'a mut Value)> {
    let mut all = Vec::new();
    for (field, value) in fields.iter().zip(values) {
        match value {
            Value::Rows(rows) => {
                all.extend(rows.iter_mut().flat_map(|row| leaves(field.inner(), row)))
            }
            _ => all.push((field, value)),
        }
    }
    all
}

/// Every number but the lengths that [`Edit::Cut`] lowers. Lowering a length in a row cuts a tail.
fn numbers<'a>(fields: &'a [Field], values: &'a mut [Value]) -> Vec<&'a mut Int> {
    let is_cut = |field: &Field| field.is_length && fields.iter().any(|top| top.slot == field.slot);
    let mut all = Vec::new();
    for (field, value) in leaves(fields, values) {
        match value {
            Value::Int(x) if !is_cut(field) => all.push(x),
            Value::Ints(list) => all.extend(list),
            _ => {}
        }
    }
    all
}

fn lower(mut numbers: Vec<&mut Int>, which: Which, how: How) -> Option<()> {
    let at = |index: usize| numbers.get(index).map(|x| **x);
    let pivot =
        if let Which::EqualTo(index) | Which::AtLeast(index) = which { at(index)? } else { 0 };
    let modulus = if let How::Modulo(index, plus) = how { at(index)?.abs() + plus } else { 1 };
    for (index, x) in numbers.iter_mut().enumerate() {
        let chosen = match which {
            Which::All => true,
            Which::One(i) => index == i,
            Which::Pair(i, j) => index == i || index == j,
            Which::EqualTo(_) => **x == pivot,
            Which::AtLeast(_) => x.abs() >= pivot.abs(),
        };
        if chosen {
            **x = match how {
                How::Lower(amount) => x.signum() * (x.abs() - amount).max(0),
                How::Halve => **x / 2,
                How::Modulo(..) => x.checked_rem(modulus)?,
            };
        }
    }
    Some(())
}

fn compress(mut numbers: Vec<&mut Int>) {
    numbers.retain(|x| **x > 0);
    numbers.sort_unstable();
    let (mut old, mut new) = (0, 0);
    for x in numbers {
        let gap = *x - old;
        new += gap.min(2 + gap % 2);
        (old, *x) = (*x, new);
    }
}

fn cut(
    fields: &[Field],
    values: &mut [Value],
    index: usize,
    range: &Range<usize>,
    linked: Int,
) -> Option<()> {
    match &mut values[index] {
        Value::Int(len) if *len >= range.end as Int => *len -= range.len() as Int,
        word @ Value::Str(_) => remove(&fields[index], word, range),
        _ => return None,
    }
    cut_sized(fields, values, fields[index].slot, range);
    for (field, value) in fields.iter().zip(values) {
        if let (false, Value::Int(x)) = (field.is_length, value) {
            *x -= linked;
        }
    }
    Some(())
}

fn cut_sized(fields: &[Field], values: &mut [Value], slot: usize, range: &Range<usize>) {
    for (field, value) in fields.iter().zip(values) {
        if field.is_sized_by(slot) {
            remove(field, value, range);
        }
        if let Value::Rows(rows) = value {
            rows.iter_mut().for_each(|row| cut_sized(field.inner(), row, slot, range));
        }
    }
}

fn remove(field: &Field, value: &mut Value, range: &Range<usize>) {
    let within = |len: usize| range.start.min(len)..range.end.min(len);
    match value {
        Value::Int(_) => {}
        Value::Ints(list) => {
            let mut gone: Vec<Int> = list.drain(within(list.len())).collect();
            // What is left of a permutation must close ranks to be one again.
            if matches!(&field.kind, Kind::Ints { distinct: true, hi, .. } if hi.constant().is_none())
            {
                gone.sort_unstable();
                list.iter_mut().for_each(|x| *x -= gone.partition_point(|other| other < x) as Int);
            }
        }
        Value::Str(word) => {
            *word = word
                .chars()
                .enumerate()
                .filter(|(i, _)| !range.contains(i))
                .map(|(_, c)| c)
                .collect();
        }
        Value::Rows(rows) => drop(rows.drain(within(rows.len()))),
        Value::Tree(edges) => remove_vertices(edges, range.start + 1..range.end + 1),
    }
}

/// Contracts an edge at each vertex in `gone`, and renumbers the rest.
fn remove_vertices(edges: &mut Vec<(usize, usize)>, gone: Range<usize>) {
    let mut neighbours = vec![Vec::new(); edges.len() + 2];
    for &(u, v) in edges.iter() {
        neighbours[u].push(v);
        neighbours[v].push(u);
    }
    let renumber = |v: usize| if v >= gone.end { v - gone.len() } else { v };
    let mut label: Vec<_> =
        (0..neighbours.len()).map(|v| (!gone.contains(&v)).then(|| renumber(v))).collect();
    let mut reached: Vec<usize> = (1..neighbours.len()).filter(|v| !gone.contains(v)).collect();
    while let Some(vertex) = reached.pop() {
        for &next in &neighbours[vertex] {
            if label[next].is_none() {
                label[next] = label[vertex];
                reached.push(next);
            }
        }
    }
    *edges =
        edges.iter().filter_map(|&(u, v)| label[u].zip(label[v])).filter(|(u, v)| u != v).collect();
}
