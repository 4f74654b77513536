//! Checking a declaration, and tying the names in its bounds to earlier fields.

use boyi_term::Interval;

use crate::field::{flatten, visit_all};
use crate::{Expr, Field, FormatError, Kind, Value};

/// Notes which of the fields of one line is its last.
pub(crate) fn mark_line(line: &mut [Field]) {
    let count = line.len();
    for (nth, field) in (1..).zip(line) {
        field.ends_line = nth == count;
        field.groups_mut().into_iter().for_each(mark_line);
    }
}

/// Numbers each field (see [`Field::slot`]), resolves the names in its bounds, and notes whether a
/// later field's length or limit depends on it.
pub(crate) fn resolve(fields: &mut [Field]) -> Result<(), FormatError> {
    let mut slots = 0;
    visit_all(fields, &mut |field| (field.slot, slots) = (slots, slots + 1));
    resolve_names(fields, &mut Vec::new(), slots, false)?;
    let all = flatten(fields);
    let is_length: Vec<bool> =
        (0..slots).map(|slot| all.iter().any(|field| field.is_sized_by(slot))).collect();
    visit_all(fields, &mut |field| field.is_length = is_length[field.slot]);
    for index in 0..fields.len() {
        fields[index].bounds_a_sequence =
            fields.iter().any(|later| later.ranges_up_to(fields[index].slot));
    }
    mark_graph_sizes(fields);
    Ok(())
}

fn mark_graph_sizes(fields: &mut [Field]) {
    for index in 0..fields.len() {
        let (mut in_vertices, mut in_edges) = (false, false);
        for later in &fields[index..] {
            if let Kind::Graph { vertices, edges, .. } = &later.kind {
                in_vertices |= vertices.mentions(fields[index].slot);
                in_edges |= edges.mentions(fields[index].slot);
            }
        }
        let field = &mut fields[index];
        (field.sizes_graph, field.counts_edges) =
            (in_vertices || in_edges, in_edges && !in_vertices);
        field.groups_mut().into_iter().for_each(mark_graph_sizes);
    }
}

/// Ties each name in the bounds of `fields` to an earlier field. `scope` holds the name and number
/// of each integer field declared so far, and `slots` is the total number of fields.
fn resolve_names(
    fields: &mut [Field],
    scope: &mut Vec<(String, usize)>,
    slots: usize,
    in_row: bool,
) -> Result<(), FormatError> {
    let mut names = Vec::new();
    for field in fields {
        let name = field.name.clone();
        if names.contains(&name) {
            return Err(FormatError::new(&name, "declared twice"));
        }
        let link = |expr: &mut Expr, indexed: bool| {
            expr.resolve(scope, indexed.then_some(slots)).map_err(|unknown| {
                let known: Vec<_> = scope.iter().map(|(name, _)| name.as_str()).collect();
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                let problem =
                    format!("`{unknown}` is not an earlier integer field (those are: {known})");
                FormatError::new(&name, problem)
            })
        };
        let (once, for_each_element): (Vec<&mut Expr>, Vec<&mut Expr>) = match &mut field.kind {
            Kind::Int { lo, hi, step } => (vec![lo, hi, step], Vec::new()),
            Kind::Ints { len, lo, hi, step, has, .. } => {
                (has.iter_mut().chain([len]).collect(), vec![lo, hi, step])
            }
            Kind::Str { shortest: first, longest: second, .. }
            | Kind::Graph { vertices: first, edges: second, .. }
            | Kind::Grid { height: first, width: second, .. } => (vec![first, second], Vec::new()),
            Kind::Rows { count, .. }
            | Kind::TaggedRows { count, .. }
            | Kind::Parents { vertices: count, .. } => (vec![count], Vec::new()),
        };
        once.into_iter().try_for_each(|expr| link(expr, in_row))?;
        for_each_element.into_iter().try_for_each(|expr| link(expr, true))?;
        if let Some(problem) = contradiction(&field.kind) {
            return Err(FormatError::new(&name, problem));
        }
        for group in field.groups_mut() {
            resolve_names(group, &mut scope.clone(), slots, true)?;
        }
        if field.is_int() {
            scope.push((name.clone(), field.slot));
        }
        names.push(name);
    }
    Ok(())
}

/// Why no value at all can satisfy `kind`, if that shows without knowing the other fields.
fn contradiction(kind: &Kind) -> Option<String> {
    let empty = |lo: &Expr, hi: &Expr| {
        (lo.constant()? > hi.constant()?).then(|| format!("the range {lo} to {hi} is empty"))
    };
    match kind {
        Kind::Int { step, .. } | Kind::Ints { step, .. }
            if step.constant().is_some_and(|s| s < 1) =>
        {
            Some(format!("the step must be at least 1, not {step}"))
        }
        Kind::Int { lo, hi, .. } | Kind::Ints { lo, hi, .. } => empty(lo, hi),
        Kind::Str { alphabet, .. } if alphabet.is_empty() => Some("the alphabet is empty".into()),
        Kind::Str { alphabet, .. } if alphabet.iter().any(|letter| letter.is_whitespace()) => {
            Some("the alphabet of a word cannot hold white space".into())
        }
        Kind::Str { alphabet, has, .. }
            if has.chars().any(|letter| !alphabet.contains(&letter)) =>
        {
            Some(format!("`{has}` must occur, but is not in the alphabet"))
        }
        Kind::Str { shortest, longest, .. } => empty(shortest, longest),
        Kind::Rows { fields, .. } if fields.is_empty() => Some("a row has no fields".into()),
        Kind::Graph { weight: Some(weight), .. }
            if !matches!(weight.kind, Kind::Int { .. } | Kind::Str { .. }) =>
        {
            Some("a weight is one integer or one word".into())
        }
        Kind::Graph { vertices, edges, properties, .. } => {
            let (vertices, edges) = (vertices.constant()?, edges.constant()?);
            let possible = properties.fewest_edges(vertices)..=properties.most_edges(vertices);
            (!possible.contains(&edges))
                .then(|| format!("no such graph has {vertices} vertices and {edges} edges"))
        }
        Kind::TaggedRows { variants, .. } => bad_tag(variants),
        Kind::Rows { .. } | Kind::Parents { .. } | Kind::Grid { .. } => None,
    }
}

fn bad_tag(variants: &[(Value, Vec<Field>)]) -> Option<String> {
    let mut seen = Vec::new();
    for (tag, _) in variants {
        let is_word = |text: &str| !text.is_empty() && !text.contains(char::is_whitespace);
        if !matches!(tag, Value::Int(_)) && !matches!(tag, Value::Str(text) if is_word(text)) {
            return Some(format!("the tag `{tag}` is not one integer or one word"));
        }
        // The word `01` and the number 1 would read alike.
        let text = tag.to_string();
        let reading = text.parse().map_or(Value::Str(text), Value::Int);
        if seen.contains(&reading) {
            return Some(format!("the tag `{tag}` is declared twice"));
        }
        seen.push(reading);
    }
    variants.is_empty().then(|| "there is no tag".into())
}

/// Refuses a format that cannot be read back. If a word may be empty and a later field on its line
/// can start with the same letters, the reader cannot tell which of the two a token is.
pub(crate) fn refuse_ambiguous_words(
    fields: &[Field],
    spans: &[Interval],
) -> Result<(), FormatError> {
    for line in fields.split_inclusive(|field| field.ends_line || field.has_own_lines()) {
        for (index, field) in line.iter().enumerate() {
            if let Kind::Str { shortest, longest, alphabet, has } = &field.kind
                && spans[field.slot].lo <= 0
                && has.is_empty()
                && shortest != longest
                && let Some(later) = line[index + 1..].iter().find(|f| may_start_with(f, alphabet))
            {
                let problem = format!(
                    "the word may be empty, and then `{}` could be read in its place; give it a line of its own, or a least length of 1",
                    later.name
                );
                return Err(FormatError::new(&field.name, problem));
            }
            field.groups().into_iter().try_for_each(|row| refuse_ambiguous_words(row, spans))?;
        }
    }
    Ok(())
}

/// Whether the text of `field` can start with one of `letters`, on the line of the field before it.
fn may_start_with(field: &Field, letters: &[char]) -> bool {
    if let Kind::Str { alphabet, .. } = &field.kind {
        return alphabet.iter().any(|letter| letters.contains(letter));
    }
    !field.has_own_lines() && letters.iter().any(|&letter| letter.is_ascii_digit() || letter == '-')
}
