//! The declaration of one named field.

use crate::{Expr, Int};

/// A named part of a case, with its limits.
#[derive(Clone, Debug)]
pub struct Field {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    /// Its place among all the format's fields, those inside rows included.
    pub(crate) slot: usize,
    /// Further limits on its numbers, or on the length of a word.
    pub(crate) window: Option<(Int, Int)>,
    /// Whether a later length or count depends on it.
    pub(crate) is_length: bool,
    /// Whether it is outside any row, and the numbers of a later sequence run up to it.
    pub(crate) is_extent: bool,
    /// The limit on its sum over a whole input.
    pub(crate) sum_cap: Option<Int>,
}

/// What a field holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Kind {
    /// An integer.
    #[non_exhaustive]
    Int {
        /// The least value.
        lo: Expr,
        /// The greatest value.
        hi: Expr,
        /// The distance between values, counted from `lo`.
        step: Expr,
    },
    /// A list of integers.
    #[non_exhaustive]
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
    #[non_exhaustive]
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
    #[non_exhaustive]
    Rows {
        /// How many lines.
        count: Expr,
        /// What each holds.
        fields: Vec<Field>,
    },
    /// A tree, as a line `u v` for each edge.
    #[non_exhaustive]
    Tree {
        /// How many vertices.
        vertices: Expr,
    },
}

impl Field {
    fn new(name: &str, kind: Kind) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            slot: 0,
            window: None,
            is_length: false,
            is_extent: false,
            sum_cap: None,
        }
    }

    /// An integer from `lo` to `hi`.
    pub fn int(name: &str, lo: impl Into<Expr>, hi: impl Into<Expr>) -> Self {
        Self::new(name, Kind::Int { lo: lo.into(), hi: hi.into(), step: 1.into() })
    }

    /// `len` integers from `lo` to `hi`.
    pub fn ints(
        name: &str,
        len: impl Into<Expr>,
        lo: impl Into<Expr>,
        hi: impl Into<Expr>,
    ) -> Self {
        let (len, lo, hi, step) = (len.into(), lo.into(), hi.into(), 1.into());
        Self::new(name, Kind::Ints { len, lo, hi, step, distinct: false, sorted: false, has: None })
    }

    /// A word over `alphabet`, from `shortest` to `longest` letters long.
    pub fn word(
        name: &str,
        shortest: impl Into<Expr>,
        longest: impl Into<Expr>,
        alphabet: &str,
    ) -> Self {
        let mut alphabet: Vec<char> = alphabet.chars().collect();
        alphabet.sort_unstable();
        alphabet.dedup();
        let (shortest, longest) = (shortest.into(), longest.into());
        Self::new(name, Kind::Str { shortest, longest, alphabet, has: String::new() })
    }

    /// `count` lines of `fields`.
    pub fn rows(name: &str, count: impl Into<Expr>, fields: Vec<Self>) -> Self {
        Self::new(name, Kind::Rows { count: count.into(), fields })
    }

    /// The edges of a tree on `vertices` vertices.
    pub fn tree(name: &str, vertices: impl Into<Expr>) -> Self {
        Self::new(name, Kind::Tree { vertices: vertices.into() })
    }

    /// Allows only every `by`-th value. Panics unless this is an integer or a list.
    pub fn step(mut self, by: impl Into<Expr>) -> Self {
        match &mut self.kind {
            Kind::Int { step, .. } | Kind::Ints { step, .. } => *step = by.into(),
            _ => panic!("only integers have a step"),
        }
        self
    }

    /// Forbids equal values. Panics unless this is a list.
    pub fn distinct(mut self) -> Self {
        let Kind::Ints { distinct, .. } = &mut self.kind else { panic!("not a list") };
        *distinct = true;
        self
    }

    /// Forbids a decrease. Panics unless this is a list.
    pub fn sorted(mut self) -> Self {
        let Kind::Ints { sorted, .. } = &mut self.kind else { panic!("not a list") };
        *sorted = true;
        self
    }

    /// Requires `value` to occur. Panics unless this is a list.
    pub fn has_value(mut self, value: impl Into<Expr>) -> Self {
        let Kind::Ints { has, .. } = &mut self.kind else { panic!("not a list") };
        *has = Some(value.into());
        self
    }

    /// Requires `letters` to occur. Panics unless this is a word.
    pub fn has_letters(mut self, letters: &str) -> Self {
        let Kind::Str { has, .. } = &mut self.kind else { panic!("not a word") };
        letters.clone_into(has);
        self
    }

    /// The field's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it holds.
    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    /// Whether it gives the length of a later field.
    pub fn is_length(&self) -> bool {
        self.is_length
    }

    /// Whether its own length depends on the integer in `slot`.
    pub(crate) fn is_sized_by(&self, slot: usize) -> bool {
        match &self.kind {
            Kind::Int { .. } => false,
            Kind::Str { shortest, longest, .. } => {
                shortest.mentions(slot) || longest.mentions(slot)
            }
            Kind::Ints { len, .. }
            | Kind::Rows { count: len, .. }
            | Kind::Tree { vertices: len } => len.mentions(slot),
        }
    }

    /// Whether it is a sequence whose numbers run up to the integer in `slot`.
    pub(crate) fn ranges_up_to(&self, slot: usize) -> bool {
        let is_bounded = |field: &Self| matches!(&field.kind, Kind::Int { hi, .. } | Kind::Ints { hi, .. } if hi.mentions(slot));
        !matches!(self.kind, Kind::Int { .. })
            && flatten(std::slice::from_ref(self)).into_iter().any(is_bounded)
    }

    pub(crate) fn inner(&self) -> &[Self] {
        if let Kind::Rows { fields, .. } = &self.kind { fields } else { &[] }
    }
}

/// Calls `visit` on each field, those inside rows included.
pub(crate) fn visit_all(fields: &mut [Field], visit: &mut impl FnMut(&mut Field)) {
    for field in fields {
        visit(field);
        if let Kind::Rows { fields, .. } = &mut field.kind {
            visit_all(fields, visit);
        }
    }
}

/// Each field, those inside rows included.
pub(crate) fn flatten(fields: &[Field]) -> Vec<&Field> {
    fields.iter().flat_map(|field| [vec![field], flatten(field.inner())].concat()).collect()
}
