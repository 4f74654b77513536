//! Inputs whose fields reach the rules as Rust values.
//!
//! One field is an input, and so is a tuple of fields:
//! `(int("k", 1..=9u8), list("a", 1..=50, 0..=99u64))` gives a `(u8, Vec<u64>)`. For graphs, grids
//! or a bound that depends on another field, declare a [`Format`], which gives the [`Case`] itself.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use boyi_cases::{Case, Expr, Field, Format, Int, Tests, Value};

/// The legal cases of a game, and how the rules get one.
pub trait Input: 'static {
    /// What the rules get.
    type Fields<'case>;

    /// The format of the cases.
    ///
    /// # Panics
    ///
    /// If two fields have one name, or a bound is beyond 10^36.
    fn into_format(self) -> Format;

    /// The fields of a legal case.
    fn read(case: &Case) -> Self::Fields<'_>;
}

impl Input for Format {
    type Fields<'case> = &'case Case;

    fn into_format(self) -> Format {
        self
    }

    fn read(case: &Case) -> &Case {
        case
    }
}

/// An integer in `range`.
pub fn int<T: Integer>(name: &str, range: RangeInclusive<T>) -> Typed<Scalar<T>> {
    let (lo, hi) = ends(range);
    Typed::new(Field::int(name, lo, hi), None)
}

/// A list with one of these `lengths`, of integers in `range`. Its length is the field `NAME_len`.
pub fn list<T: Integer>(
    name: &str,
    lengths: RangeInclusive<usize>,
    range: RangeInclusive<T>,
) -> Typed<Vec<T>> {
    let (length, (shortest, longest), (lo, hi)) =
        (format!("{name}_len"), ends(lengths), ends(range));
    let elements = Field::ints(name, Expr::field(&length), lo, hi);
    Typed::new(Field::int(&length, shortest, longest), Some(elements))
}

/// A word with one of these `lengths`, of the letters of `alphabet`.
pub fn word(name: &str, lengths: RangeInclusive<usize>, alphabet: &str) -> Typed<String> {
    let (shortest, longest) = ends(lengths);
    Typed::new(Field::word(name, shortest, longest, alphabet), None)
}

fn ends<T: Integer>(range: RangeInclusive<T>) -> (Int, Int) {
    let wide = |x: T| x.try_into().ok().expect("a bound fits in an i128");
    (wide(*range.start()), wide(*range.end()))
}

use typed::{Integer, Readable, Scalar, Typed};

/// The types behind the functions above, which no caller needs to name.
mod typed {
    use super::*;

    /// Any of Rust's integer types.
    pub trait Integer: Copy + TryFrom<Int> + TryInto<Int> + 'static {}

    impl<T: Copy + TryFrom<Int> + TryInto<Int> + 'static> Integer for T {}

    /// A declared field. `R` is the [`Readable`] that turns it into a Rust value.
    pub struct Typed<R> {
        field: Field,
        /// The elements of a list, which have the next line to themselves.
        elements: Option<Field>,
        reader: PhantomData<R>,
    }

    impl<R> Typed<R> {
        pub(super) fn new(field: Field, elements: Option<Field>) -> Self {
            Self { field, elements, reader: PhantomData }
        }

        pub(super) fn declare(self, lines: &mut Vec<Vec<Field>>) {
            lines.last_mut().expect("a line is open").push(self.field);
            if let Some(elements) = self.elements {
                lines.extend([vec![elements], Vec::new()]);
            }
        }
    }

    /// How a field becomes a Rust value.
    pub trait Readable: 'static {
        /// The Rust type that the field becomes.
        type Value;

        /// Takes the field's values from those of a legal case.
        fn read(values: &mut std::slice::Iter<Value>) -> Self::Value;
    }

    /// A single integer.
    pub struct Scalar<T>(T);

    fn narrow<T: Integer>(x: Int) -> T {
        T::try_from(x).ok().expect("a legal value lies in a range of this type")
    }

    impl<T: Integer> Readable for Scalar<T> {
        type Value = T;

        fn read(values: &mut std::slice::Iter<Value>) -> T {
            let Some(&Value::Int(x)) = values.next() else { panic!("the field is an integer") };
            narrow(x)
        }
    }

    impl<T: Integer> Readable for Vec<T> {
        type Value = Self;

        fn read(values: &mut std::slice::Iter<Value>) -> Self {
            let Some(Value::Ints(list)) = values.nth(1) else { panic!("the field is a list") };
            list.iter().copied().map(narrow).collect()
        }
    }

    impl Readable for String {
        type Value = Self;

        fn read(values: &mut std::slice::Iter<Value>) -> Self {
            let Some(Value::Str(word)) = values.next() else { panic!("the field is a word") };
            word.clone()
        }
    }
}

fn format_of(declare: impl FnOnce(&mut Vec<Vec<Field>>)) -> Format {
    let mut lines = vec![Vec::new()];
    declare(&mut lines);
    lines.retain(|line| !line.is_empty());
    Format::new(Tests::Single, lines).unwrap_or_else(|error| panic!("{error}"))
}

impl<R: Readable> Input for Typed<R> {
    type Fields<'case> = R::Value;

    fn into_format(self) -> Format {
        format_of(|lines| self.declare(lines))
    }

    fn read(case: &Case) -> R::Value {
        R::read(&mut case.values().iter())
    }
}

macro_rules! tuple_input {
    ($($reader:ident $index:tt),*) => {
        impl<$($reader: Readable),*> Input for ($(Typed<$reader>,)*) {
            type Fields<'case> = ($($reader::Value,)*);

            fn into_format(self) -> Format {
                format_of(|lines| {
                    $(self.$index.declare(lines);)*
                })
            }

            fn read(case: &Case) -> Self::Fields<'_> {
                let mut values = case.values().iter();
                ($($reader::read(&mut values),)*)
            }
        }
    };
}

tuple_input!(A 0, B 1);
tuple_input!(A 0, B 1, C 2);
tuple_input!(A 0, B 1, C 2, D 3);
tuple_input!(A 0, B 1, C 2, D 3, E 4);
tuple_input!(A 0, B 1, C 2, D 3, E 4, F 5);

#[test]
fn a_list_takes_the_next_line_and_each_field_has_its_type() {
    type Three = (Typed<Scalar<i8>>, Typed<Vec<usize>>, Typed<String>);
    let input: Three = (int("k", -5..=5), list("a", 0..=3, 1..=9), word("s", 1..=4, "ab"));
    let format = input.into_format();
    let cases = format.parse("-5 2\n9 1\nabba\n").unwrap();
    assert_eq!(Three::read(&cases[0]), (-5, vec![9, 1], "abba".to_owned()));
    assert_eq!(format.print(&cases), "-5 2\n9 1\nabba\n");
}
