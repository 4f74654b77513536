//! What a formula may read: the fields of a format, and values that are computed from them.

use boyi_cases::{Expr, Field, Format, Int, Kind};
use boyi_term::{Datum, Extent, Sort, Written};

/// The bits that each use of a numeric input adds to a formula's cost. A sequence adds none, since
/// the formula must pay for some function of it anyway, such as `max`.
pub(crate) const NUMBER_COST: u32 = 2;

/// One value that a formula may read.
#[derive(Clone, Debug)]
pub(crate) struct FormulaInput {
    pub(crate) name: String,
    pub(crate) term: Written,
    pub(crate) extent: Extent,
    pub(crate) shape: Shape,
    pub(crate) cost: u32,
    /// The letters that it may hold, if it holds letters.
    pub(crate) alphabet: Vec<u8>,
    /// The sequences and graphs into which this number is always a valid 1-based index. Each is
    /// given by its index among the inputs.
    pub(crate) points_into: Vec<usize>,
    /// For a coordinate, such as `x` from 1 to `n`: how far it is from each of its limits.
    pub(crate) margins: Option<[Written; 2]>,
    /// The indices of the earlier numeric inputs that have the same limits, such as `x1` for `x2`.
    pub(crate) peers: Vec<usize>,
    /// Whether it is the length of another input.
    pub(crate) is_length: bool,
    /// False for a sequence that has been sorted, whose ends and mirror image mean nothing.
    pub(crate) has_order: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A number, a letter or a truth value.
    Scalar,
    /// A list or a word.
    Sequence,
    /// Rows of several numbers, with the names of the columns.
    Rows(Vec<String>),
    /// Rows of numbers or letters, which need not be equally long unless it `is_rectangle`.
    Grid {
        is_rectangle: bool,
    },
    Graph {
        is_tree: bool,
        is_directed: bool,
    },
    /// Something that formulas do not look into.
    Opaque,
}

impl FormulaInput {
    /// A scalar or a sequence at `place` among the inputs.
    pub(crate) fn new(place: usize, name: &str, sort: Sort, extent: Extent) -> Self {
        let (shape, cost) =
            if sort.is_sequence() { (Shape::Sequence, 0) } else { (Shape::Scalar, NUMBER_COST) };
        let (name, term) = (name.to_owned(), Written::input(place, name, sort));
        let (alphabet, points_into) = (Vec::new(), Vec::new());
        Self {
            name,
            term,
            extent,
            shape,
            cost,
            alphabet,
            points_into,
            margins: None,
            peers: Vec::new(),
            is_length: false,
            has_order: true,
        }
    }

    pub(crate) fn is_number(&self) -> bool {
        self.shape == Shape::Scalar && self.term.sort() == Sort::INTEGER
    }

    pub(crate) fn is_sequence(&self) -> bool {
        self.shape == Shape::Sequence
    }

    /// A copy that formulas may not read. It stays in the list, so other inputs keep their indices.
    pub(crate) fn hidden(&self) -> Self {
        Self { shape: Shape::Opaque, ..self.clone() }
    }

    /// A copy whose values start at `least`.
    pub(crate) fn starting_at(&self, least: Int) -> Self {
        Self { extent: Extent::number(least, self.extent.values.hi.max(least)), ..self.clone() }
    }
}

/// The greatest absolute value of a number in `datum`.
pub(crate) fn greatest_number(datum: &Datum) -> Int {
    let items = datum.list().into_iter().flatten().map(|x| x.saturating_abs());
    let rows = datum.rows().into_iter().flatten().map(greatest_number);
    items.chain(rows).chain(datum.int().map(Int::saturating_abs)).max().unwrap_or(0)
}

pub(crate) fn extents(inputs: &[FormulaInput]) -> Vec<Extent> {
    inputs.iter().map(|input| input.extent).collect()
}

/// One input for each field of `format`.
pub(crate) fn inputs_of(format: &Format) -> Vec<FormulaInput> {
    let fields = format.fields();
    let describe = |(place, (field, typed)): (usize, (&Field, _))| {
        let Some::<(Written, Extent)>((term, extent)) = typed else {
            return FormulaInput::new(place, field.name(), Sort::INTEGER, Extent::number(0, 0))
                .hidden();
        };
        let plain = FormulaInput::new(place, field.name(), term.sort(), extent);
        let points_into = (0..fields.len()).filter(|&other| is_place_in(field, &fields[other]));
        FormulaInput {
            shape: shape_of(field, term.sort()).unwrap_or_else(|| plain.shape.clone()),
            alphabet: alphabet_of(field),
            points_into: points_into.collect(),
            is_length: field.is_length(),
            margins: margins(field, term, format),
            peers: (0..place).filter(|&other| have_same_limits(field, &fields[other])).collect(),
            ..plain
        }
    };
    fields.iter().zip(format.inputs()).enumerate().map(describe).collect()
}

/// The shape of a field that is neither a number nor a plain sequence.
fn shape_of(field: &Field, sort: Sort) -> Option<Shape> {
    Some(match field.kind() {
        _ if sort != Sort::TABLE && sort != Sort::GRID => return None,
        Kind::Rows { fields, .. } if fields.len() > 1 => {
            Shape::Rows(fields.iter().map(|column| column.name().to_owned()).collect())
        }
        Kind::Rows { .. } => Shape::Grid { is_rectangle: false },
        Kind::Grid { .. } => Shape::Grid { is_rectangle: true },
        Kind::Parents { .. } => Shape::Graph { is_tree: true, is_directed: true },
        Kind::Graph { properties, .. } => {
            Shape::Graph { is_tree: properties.is_tree(), is_directed: properties.directed }
        }
        _ => Shape::Opaque,
    })
}

fn alphabet_of(field: &Field) -> Vec<u8> {
    match field.kind() {
        Kind::Str { alphabet, .. } => {
            alphabet.iter().filter(|letter| letter.is_ascii()).map(|&letter| letter as u8).collect()
        }
        _ => field.groups().into_iter().flatten().flat_map(alphabet_of).collect(),
    }
}

fn margins(field: &Field, own: Written, format: &Format) -> Option<[Written; 2]> {
    let Kind::Int { lo, hi, .. } = field.kind() else { return None };
    let name = &hi.term().as_variable()?.name;
    let is_limit = |other: &Field| other.name() == name;
    let limit = format.inputs()[format.fields().iter().position(is_limit)?]?.0;
    let least = lo.constant()?;
    Some([if least == 0 { own } else { own - least }, limit - own])
}

fn have_same_limits(a: &Field, b: &Field) -> bool {
    let limits = |field: &Field| match field.kind() {
        Kind::Int { lo, hi, .. } if !field.is_length() => Some((lo.term(), hi.term())),
        _ => None,
    };
    limits(a).is_some() && limits(a) == limits(b)
}

/// Whether the bounds of `number` keep it from 1 to the length of `sequence`.
fn is_place_in(number: &Field, sequence: &Field) -> bool {
    let Kind::Int { lo, hi, .. } = number.kind() else { return false };
    let length: &Expr = match sequence.kind() {
        Kind::Ints { len, .. } => len,
        Kind::Str { shortest, .. } => shortest,
        Kind::Parents { vertices, .. } | Kind::Graph { vertices, .. } => vertices,
        _ => return false,
    };
    lo.constant() >= Some(1) && hi.term() == length.term()
}
