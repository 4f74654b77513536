//! Legal cases from a fuzzer's bytes, laid out so that coverage can guide it.
//!
//! The bytes are a header and then records. The header holds the values that occur once in a case:
//! its integers, and the lengths of its words. Record `j` holds item `j` of every sequence. So each
//! value has a fixed offset, and a mutation of one value never shifts another. Changing a length
//! only changes how many records are read.
//!
//! A legal value is stored as its own little-endian bytes. libFuzzer needs this: it solves `n ==
//! 123456789` by finding the compared bytes in its input and replacing them.

use arbitrary::Unstructured;

use boyi_term::Interval;

use crate::domain::Domain;
use crate::expr::ANY_BOUND;
use crate::field::variant_of;
use crate::filler::{Filler, Graph, Grid, ListLimits, Tag, Word};
use crate::fit::{fit_list, fit_word};
use crate::graph::mend::{mend, mend_parents};

use crate::{Case, Dice, Edge, Field, Flaw, Format, Int, Kind, Value};

/// If the bytes give an illegal length, one of this many shortest lengths is used. Most random
/// bytes are illegal, and a fuzzer learns more from many short cases than from a few long ones.
const SHORT_LENGTHS: u128 = 8;
/// A length is read modulo about this many times its upper limit. So random bytes give a legal
/// length about once in this many tries.
const LONG_ODDS: u128 = 16;
/// The width in bytes of a number in the header, or of an item too large for one byte. libFuzzer
/// looks for all eight bytes of a 64-bit comparison.
const WORD: usize = 8;

/// Where each value of a format stands in a fuzzer's input.
///
/// ```
/// use arbitrary::Unstructured;
/// use boyi_cases::{ByteLayout, Field, Format, Tests};
///
/// let format = Format::new(Tests::Single, vec![vec![Field::int("n", 1, 1_000_000_000)]])?;
/// let bytes = 123_456_789_u64.to_le_bytes();
/// let case = ByteLayout::new(&format).case(&mut Unstructured::new(&bytes), 100).unwrap();
/// assert_eq!(case.int(0), 123_456_789);
/// # Ok::<(), boyi_cases::FormatError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ByteLayout {
    format: Format,
    /// Where each field's numbers are stored: two entries per field, indexed by [`series_index`].
    all_series: Vec<Series>,
    header: usize,
    record: usize,
}

/// Where one series of numbers is stored, such as the elements of one list.
#[derive(Clone, Copy, Debug, Default)]
struct Series {
    is_in_header: bool,
    /// Where it starts in the header, or in each record.
    offset: usize,
    width: usize,
    is_signed: bool,
}

/// Selects one of the two series of numbers that a field may store in the fuzzer's bytes.
#[derive(Clone, Copy)]
enum FieldPart {
    /// The field's numbers, its tags, the length of a word, or the first vertex of each edge.
    Main,
    /// The letters of a word, or the second vertex of each edge.
    Extra,
}

fn series_index(field: &Field, part: FieldPart) -> usize {
    2 * field.slot + part as usize
}

impl ByteLayout {
    /// Works out the offset of each value. Reuse the result for all the inputs of a run.
    pub fn new(format: &Format) -> Self {
        let all_series = vec![Series::default(); 2 * format.spans.len()];
        let mut layout = Self { format: format.clone(), all_series, header: 0, record: 0 };
        for field in format.all_fields() {
            let is_single = format.fields.iter().any(|top| top.slot == field.slot);
            let own = format.spans[field.slot];
            let ranks = |count: usize| Interval { lo: 0, hi: count as Int - 1 };
            match &field.kind {
                Kind::Int { .. } => layout.add(field, FieldPart::Main, own, is_single),
                Kind::Ints { .. } | Kind::Parents { .. } => {
                    layout.add(field, FieldPart::Main, own, false);
                }
                Kind::Str { shortest, longest, alphabet, .. } => {
                    if shortest != longest {
                        layout.add(field, FieldPart::Main, own, is_single);
                    }
                    let last = alphabet.last().map_or(0, |&letter| letter as usize);
                    layout.add(field, FieldPart::Extra, ranks(last + 1), false);
                }
                Kind::Graph { vertices, .. } => {
                    let vertices = Interval { lo: 0, ..vertices.span(&format.spans, ANY_BOUND) };
                    layout.add(field, FieldPart::Main, vertices, false);
                    layout.add(field, FieldPart::Extra, vertices, false);
                }
                Kind::TaggedRows { variants, .. } => {
                    layout.add(field, FieldPart::Main, ranks(variants.len()), false);
                }
                Kind::Rows { .. } | Kind::Grid { .. } => {}
            }
        }
        layout
    }

    fn add(&mut self, field: &Field, part: FieldPart, span: Interval, is_in_header: bool) {
        let is_signed = span.lo < 0;
        let fits = |lo: Int, hi: Int| lo <= span.lo && span.hi <= hi;
        let width = if !is_in_header && fits(0, u8::MAX.into()) {
            1
        } else if fits(0, u64::MAX.into()) || fits(i64::MIN.into(), i64::MAX.into()) {
            WORD
        } else {
            size_of::<Int>()
        };
        let end = if is_in_header { &mut self.header } else { &mut self.record };
        self.all_series[series_index(field, part)] =
            Series { is_in_header, offset: *end, width, is_signed };
        *end += width;
    }

    /// The case that `bytes` encode. Each length is at most `longest` above its lower limit.
    /// Missing bytes of the header count as zeros, and items past the end are random. If the bytes
    /// give no legal case, the error is [`IncorrectFormat`](arbitrary::Error::IncorrectFormat).
    pub fn case(&self, bytes: &mut Unstructured, longest: usize) -> arbitrary::Result<Case> {
        let all = bytes.peek_bytes(bytes.len()).unwrap_or_default();
        let mut source = ByteFiller {
            cursor: Cursor::new(self),
            bytes: all,
            longest: longest as u128,
            spare: None,
        };
        let case = self.format.build(&mut source);
        bytes.bytes(source.cursor.end.min(all.len()))?;
        case.map_err(|_| arbitrary::Error::IncorrectFormat)
    }

    /// The bytes that encode a legal `case`, for seeding a fuzzer's corpus.
    pub fn bytes(&self, case: &Case) -> Vec<u8> {
        let mut sink = Sink { cursor: Cursor::new(self), bytes: Vec::new() };
        sink.write_line(&self.format.fields, &case.values);
        sink.bytes
    }
}

/// Counts how many numbers of each series have been read or written.
struct Cursor<'a> {
    layout: &'a ByteLayout,
    used: Vec<usize>,
    /// The end of the last byte used.
    end: usize,
}

impl<'a> Cursor<'a> {
    fn new(layout: &'a ByteLayout) -> Self {
        Self { layout, used: vec![0; layout.all_series.len()], end: 0 }
    }

    /// Where the next number of a series starts.
    fn advance(&mut self, field: &Field, part: FieldPart) -> (usize, Series) {
        let (layout, index) = (self.layout, series_index(field, part));
        let series = layout.all_series[index];
        let base =
            if series.is_in_header { 0 } else { layout.header + self.used[index] * layout.record };
        self.used[index] += 1;
        if series.width > 0 {
            self.end = self.end.max(base + series.offset + series.width);
        }
        (base + series.offset, series)
    }
}

struct ByteFiller<'a> {
    cursor: Cursor<'a>,
    bytes: &'a [u8],
    longest: u128,
    spare: Option<Dice<'static>>,
}

/// Maps any `x` to one of the legal values in `domain`. A legal `x` is unchanged. An illegal one
/// loses its high bits rather than being clamped, so mutating a low bit still changes the result.
fn into_domain(x: Int, domain: Domain) -> Int {
    if domain.contains(x) {
        return x;
    }
    let bits = Int::BITS - domain.hi.abs().max(domain.lo.abs()).leading_zeros();
    let low = x & ((1 << bits) - 1);
    if (domain.lo..=domain.hi).contains(&low) {
        return domain.clamp(low);
    }
    domain.nth(low as u128 % domain.count())
}

impl ByteFiller<'_> {
    fn read(&mut self, field: &Field, part: FieldPart) -> Int {
        let (start, Series { width, is_signed, is_in_header, .. }) =
            self.cursor.advance(field, part);
        let rest = self.bytes.get(start..).unwrap_or_default();
        if rest.is_empty() && !is_in_header {
            return self.past_the_end(width);
        }
        let present = &rest[..width.min(rest.len())];
        let mut bytes = [0; size_of::<Int>()];
        bytes[..present.len()].copy_from_slice(present);
        let x = Int::from_le_bytes(bytes);
        if is_signed && width == WORD { (x as i64).into() } else { x }
    }

    /// A fuzzer has no reason to lengthen an input that already declares a long list, so most items
    /// of that list lie past the end of the bytes. Those items are random, and seeded by the whole
    /// input, so that any change to the input tries new ones.
    fn past_the_end(&mut self, width: usize) -> Int {
        let mix = |seed: u64, &byte: &u8| seed.wrapping_mul(257).wrapping_add(byte.into());
        let dice =
            self.spare.get_or_insert_with(|| Dice::seeded(self.bytes.iter().fold(0, mix), 0));
        dice.between(0, if width == 1 { u8::MAX.into() } else { u64::MAX.into() })
    }

    fn length(&mut self, field: &Field, domain: Domain) -> Int {
        let domain = field.within_cap(domain).simplest(self.longest);
        // The high bytes of a length are ignored. Otherwise most mutations would put it out of
        // range.
        let kept = (domain.hi.max(0) as u128).next_power_of_two() * LONG_ODDS;
        let x = self.read(field, FieldPart::Main).rem_euclid(kept as Int);
        if domain.contains(x) {
            x
        } else {
            domain.nth((x as u128 % SHORT_LENGTHS).min(domain.count() - 1))
        }
    }

    fn letter(&mut self, field: &Field, alphabet: &[char]) -> usize {
        let code = self.read(field, FieldPart::Extra);
        (alphabet.binary_search_by_key(&code, |&letter| letter as Int))
            .unwrap_or(code as usize % alphabet.len())
    }

    fn vertex(&mut self, field: &Field, part: FieldPart, vertices: usize) -> usize {
        into_domain(self.read(field, part), Domain { lo: 1, hi: vertices as Int, step: 1 }) as usize
    }
}

impl Filler for ByteFiller<'_> {
    fn int(&mut self, field: &Field, domain: Domain) -> Result<Int, Flaw> {
        Ok(if field.is_length {
            self.length(field, domain)
        } else {
            into_domain(self.read(field, FieldPart::Main), domain)
        })
    }

    fn list(&mut self, list: &ListLimits) -> Result<Vec<Int>, Flaw> {
        let mut values = Vec::with_capacity(list.len);
        for index in 0..list.len {
            values.push(into_domain(self.read(list.field, FieldPart::Main), list.domain(index)?));
        }
        let is_free = !list.distinct && !list.sorted && list.has.is_none();
        if is_free { Ok(values) } else { fit_list(list, values) }
    }

    fn word(&mut self, word: &Word) -> Result<String, Flaw> {
        let len = self.length(word.field, word.lengths);
        let letters: String =
            (0..len).map(|_| word.alphabet[self.letter(word.field, word.alphabet)]).collect();
        Ok(if letters.contains(word.has) { letters } else { fit_word(word, &letters) })
    }

    fn graph(&mut self, graph: &Graph) -> Result<Vec<Edge>, Flaw> {
        let Graph { field, shape, .. } = *graph;
        let edge = |_| {
            [FieldPart::Main, FieldPart::Extra].map(|end| self.vertex(field, end, shape.vertices))
        };
        let edges = mend((0..shape.edges).map(edge).map(Into::into), shape);
        self.weighed(graph, edges.into_iter().map(|(ends, _)| ends))
    }

    fn parents(&mut self, field: &Field, vertices: usize, ordered: bool) -> Result<Vec<Int>, Flaw> {
        let parent = |earlier| {
            self.vertex(field, FieldPart::Main, if ordered { earlier } else { vertices }) as Int
        };
        Ok(mend_parents(&(1..vertices).map(parent).collect::<Vec<_>>(), vertices, ordered))
    }

    fn grid(&mut self, grid: &Grid) -> Result<Vec<Int>, Flaw> {
        let Some(alphabet) = grid.alphabet else { return self.list(&grid.cells) };
        let cell = |_| self.letter(grid.cells.field, alphabet) as Int;
        fit_list(&grid.cells, (0..grid.cells.len).map(cell).collect())
    }

    fn tag(&mut self, tag: &Tag) -> Result<usize, Flaw> {
        Ok(self.read(tag.field, FieldPart::Main) as usize % tag.variants.len())
    }
}

struct Sink<'a> {
    cursor: Cursor<'a>,
    bytes: Vec<u8>,
}

impl Sink<'_> {
    fn write(&mut self, field: &Field, part: FieldPart, x: Int) {
        let (start, Series { width, .. }) = self.cursor.advance(field, part);
        if width > 0 {
            self.bytes.resize(self.cursor.end, 0);
            self.bytes[start..][..width].copy_from_slice(&x.to_le_bytes()[..width]);
        }
    }

    fn write_line(&mut self, fields: &[Field], values: &[Value]) {
        for (field, value) in fields.iter().zip(values) {
            match value {
                Value::Int(x) => self.write(field, FieldPart::Main, *x),
                Value::Ints(list) => {
                    for &x in list {
                        self.write(field, FieldPart::Main, x);
                    }
                }
                Value::Str(word) => {
                    self.write(field, FieldPart::Main, word.chars().count() as Int);
                    for letter in word.chars() {
                        self.write(field, FieldPart::Extra, letter as Int);
                    }
                }
                Value::Rows(rows) => {
                    if let Kind::TaggedRows { variants, .. } = &field.kind {
                        for row in rows {
                            let variant = variant_of(variants, row.first());
                            self.write(field, FieldPart::Main, variant as Int);
                        }
                    }
                }
                Value::Graph { edges, .. } => {
                    for edge in edges {
                        self.write(field, FieldPart::Main, edge.u as Int);
                        self.write(field, FieldPart::Extra, edge.v as Int);
                    }
                }
            }
            field.visit_lines(value, |fields, values| self.write_line(fields, values));
        }
    }
}
