//! The variables that stand for one input field: as a Python value, and to and from concrete
//! values.

use boyi_cases::Value as FieldValue;
use boyi_term::{Column, Model, Term};

use crate::translate::{Binder, Piece, PyValue, Seq, SeqKind};

pub(super) enum Unknowns {
    Int(Term),
    Ints(Vec<Term>),
    /// One or more lists that share an unknown length. The term is that length.
    Long(Term, Vec<Column>),
    /// A string, as the codes of its letters. `own_length` is its length, unless other fields fix
    /// that.
    Word {
        codes: Box<Unknowns>,
        own_length: Option<Term>,
    },
    Rows(Vec<Vec<Unknowns>>),
    /// Any number of rows of integers. It holds a `Long` with one list for each field of a row.
    LongRows(Box<Unknowns>),
    /// A grid of any size. Row `i` begins at `cells[i * stride]`.
    Grid {
        height: Term,
        width: Term,
        stride: i128,
        cells: Column,
        is_text: bool,
    },
}

/// A tuple with an element for each index below `length`.
fn tuple_by_index(length: Term, element: impl FnOnce(Term) -> PyValue) -> Seq {
    let binder = Binder::over_indices(length);
    Seq::new(SeqKind::Tuple, vec![Piece::over(binder, element(binder.variable))], true)
}

/// The numbers of a list, or the codes of a word.
fn numbers_of(value: &FieldValue) -> Vec<i128> {
    match value {
        FieldValue::Int(x) => vec![*x],
        FieldValue::Ints(list) => list.clone(),
        FieldValue::Str(word) => word.chars().map(|letter| u32::from(letter).into()).collect(),
        _ => Vec::new(),
    }
}

fn word_of(codes: Vec<i128>) -> Option<FieldValue> {
    let letters = codes.into_iter().map(|code| char::from_u32(code.try_into().ok()?));
    letters.collect::<Option<_>>().map(FieldValue::Str)
}

/// `length` elements of `column` from index `first` on, if the model holds that list.
fn stretch(model: &Model, column: Column, first: i128, length: Term) -> Option<Vec<i128>> {
    let (first, length) =
        (usize::try_from(first).ok()?, usize::try_from(model.value(length)?).ok()?);
    model.lists.get(&column)?.get(first..first.checked_add(length)?).map(<[_]>::to_vec)
}

impl Unknowns {
    /// The field as Python sees it.
    pub(super) fn value(&self) -> PyValue {
        let row = |mut values: Vec<PyValue>| {
            if values.len() == 1 { values.remove(0) } else { PyValue::tuple(values) }
        };
        match self {
            Self::Int(x) => PyValue::Int(*x),
            Self::Ints(list) => PyValue::tuple(list.iter().copied().map(PyValue::Int)),
            Self::Long(length, columns) => PyValue::Seq(tuple_by_index(*length, |i| {
                row(columns.iter().map(|&column| PyValue::Int(Term::at(column, i))).collect())
            })),
            Self::Word { codes, .. } => match codes.value() {
                PyValue::Seq(codes) => PyValue::word(codes),
                other => other,
            },
            Self::Rows(rows) => {
                PyValue::tuple(rows.iter().map(|own| row(own.iter().map(Self::value).collect())))
            }
            Self::LongRows(lists) => lists.value(),
            &Self::Grid { height, width, stride, cells, is_text } => {
                PyValue::Seq(tuple_by_index(height, |i| {
                    let line =
                        tuple_by_index(width, |j| PyValue::Int(Term::at(cells, i * stride + j)));
                    if is_text { PyValue::word(line) } else { PyValue::Seq(line) }
                }))
            }
        }
    }

    /// Whether it holds a list of unknown length.
    pub(super) fn is_long(&self) -> bool {
        match self {
            Self::Int(_) | Self::Ints(_) => false,
            Self::Word { codes, .. } => codes.is_long(),
            Self::Rows(rows) => rows.iter().flatten().any(Self::is_long),
            Self::Long(..) | Self::LongRows(_) | Self::Grid { .. } => true,
        }
    }

    /// Its integers, apart from the elements of lists of unknown length.
    pub(super) fn numbers(&self) -> Vec<Term> {
        match self {
            Self::Int(x) => vec![*x],
            Self::Ints(list) => list.clone(),
            Self::Word { codes, own_length } => {
                [codes.numbers(), Vec::from_iter(*own_length)].concat()
            }
            Self::Rows(rows) => rows.iter().flatten().flat_map(Self::numbers).collect(),
            Self::Long(..) | Self::LongRows(_) | Self::Grid { .. } => Vec::new(),
        }
    }

    pub(super) fn assign(&self, value: &FieldValue, model: &mut Model) {
        let mut set = |x: Term, value: i128| {
            model.values.extend(x.constant().is_none().then_some((x, value)));
        };
        match (self, value) {
            (Self::Int(x), FieldValue::Int(value)) => set(*x, *value),
            (Self::Ints(list), _) => {
                list.iter().zip(numbers_of(value)).for_each(|(&x, value)| set(x, value))
            }
            (Self::Long(_, columns), FieldValue::Rows(rows)) => {
                for (nth, &column) in columns.iter().enumerate() {
                    model.lists.insert(
                        column,
                        rows.iter().flat_map(|row| numbers_of(&row[nth])).collect(),
                    );
                }
            }
            (Self::Long(_, columns), _) => drop(model.lists.insert(columns[0], numbers_of(value))),
            (Self::Word { codes, own_length }, _) => {
                if let Some(length) = *own_length {
                    set(length, numbers_of(value).len() as i128);
                }
                codes.assign(value, model);
            }
            (Self::Rows(rows), FieldValue::Rows(values)) => {
                for (own, value) in rows.iter().flatten().zip(values.iter().flatten()) {
                    own.assign(value, model);
                }
            }
            (Self::LongRows(lists), _) => lists.assign(value, model),
            (&Self::Grid { stride, cells, .. }, FieldValue::Rows(rows)) => {
                let mut all = Vec::new();
                for (i, line) in rows.iter().flatten().enumerate() {
                    all.resize(i * stride as usize, 0);
                    all.extend(numbers_of(line));
                }
                model.lists.insert(cells, all);
            }
            _ => {}
        }
    }

    /// `None` if the model lacks one of its numbers or lists.
    pub(super) fn read(&self, model: &Model) -> Option<FieldValue> {
        Some(match self {
            Self::Int(x) => FieldValue::Int(model.value(*x)?),
            Self::Ints(list) => {
                FieldValue::Ints(list.iter().map(|&x| model.value(x)).collect::<Option<_>>()?)
            }
            Self::Long(length, columns) => {
                FieldValue::Ints(stretch(model, columns[0], 0, *length)?)
            }
            Self::Word { codes, .. } => word_of(numbers_of(&codes.read(model)?))?,
            Self::Rows(rows) => {
                let row = |row: &Vec<Self>| row.iter().map(|own| own.read(model)).collect();
                FieldValue::Rows(rows.iter().map(row).collect::<Option<_>>()?)
            }
            Self::LongRows(lists) => {
                let Self::Long(length, columns) = &**lists else { return None };
                let lists = columns.iter().map(|&column| stretch(model, column, 0, *length));
                let lists = lists.collect::<Option<Vec<_>>>()?;
                let row = |i: usize| lists.iter().map(|list| FieldValue::Int(list[i])).collect();
                FieldValue::Rows((0..lists.first()?.len()).map(row).collect())
            }
            &Self::Grid { height, width, stride, cells, is_text } => {
                let line = |i: i128| {
                    let line = stretch(model, cells, i * stride, width)?;
                    Some(vec![if is_text { word_of(line)? } else { FieldValue::Ints(line) }])
                };
                FieldValue::Rows((0..model.value(height)?).map(line).collect::<Option<_>>()?)
            }
        })
    }
}
