//! A field as a rules file declares it, and the [`Field`] that it comes to.

use boyi_cases::{Expr, Field, Operator};
use serde::Deserialize;

use crate::wire::{Number, WireValue};

/// A file name and a line.
pub(crate) type Place = (String, u32);

#[derive(Deserialize)]
pub(crate) struct FieldDeclaration {
    pub(crate) name: String,
    pub(crate) kind: Kind,
    place: Place,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Int {
        lo: Bound,
        hi: Bound,
        step: Bound,
    },
    Ints {
        len: Bound,
        lo: Bound,
        hi: Bound,
        step: Bound,
        distinct: bool,
        sorted: bool,
        has: Option<Bound>,
    },
    Str {
        lengths: [Bound; 2],
        alphabet: String,
        has: String,
    },
    Rows {
        count: Bound,
        fields: Vec<FieldDeclaration>,
    },
    Tagged {
        count: Bound,
        kinds: Vec<(WireValue, Vec<FieldDeclaration>)>,
    },
    Grid {
        h: Bound,
        w: Bound,
        cell: Cell,
        distinct: bool,
    },
    Parents {
        n: Bound,
        ordered: bool,
    },
    Tree {
        n: Bound,
        ordered: bool,
        weight: Option<Box<Kind>>,
    },
    Graph {
        n: Bound,
        m: Bound,
        directed: bool,
        acyclic: bool,
        connected: bool,
        simple: bool,
        ordered: bool,
        weight: Option<Box<Kind>>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Cell {
    Int { lo: Bound, hi: Bound, step: Bound },
    Letter(String),
}

/// The syntax tree of a bound.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Bound {
    Number(Number),
    Name(String),
    Binary(String, Box<Bound>, Box<Bound>),
}

impl From<&Bound> for Expr {
    fn from(bound: &Bound) -> Self {
        let (symbol, left, right) = match bound {
            Bound::Number(Number(x)) => return (*x).into(),
            Bound::Name(name) => return Self::field(name),
            Bound::Binary(symbol, left, right) => (symbol, left, right),
        };
        let operator = match symbol.as_str() {
            "+" => Operator::Add,
            "-" => Operator::Subtract,
            "*" => Operator::Multiply,
            "//" => Operator::Divide,
            "%" => Operator::Remainder,
            "**" => Operator::Power,
            "min" => Operator::Min,
            _ => Operator::Max,
        };
        let expr = Self::binary(operator, &**left, &**right);
        expr.constant().map_or(expr, Self::from)
    }
}

/// An option of a field, and whether it is chosen.
type Choice = (bool, fn(Field) -> Field);

fn with_options(field: Field, options: &[Choice]) -> Field {
    options.iter().filter(|option| option.0).fold(field, |field, option| option.1(field))
}

fn with_weight(field: Field, weight: Option<&Kind>) -> Field {
    weight.iter().fold(field, |field, weight| field.weighted(weight.field("weight")))
}

fn fields_of(row: &[FieldDeclaration]) -> Vec<Field> {
    row.iter().map(FieldDeclaration::field).collect()
}

impl Kind {
    fn field(&self, name: &str) -> Field {
        match self {
            Self::Int { lo, hi, step } => Field::int(name, lo, hi).step(step),
            Self::Ints { len, lo, hi, step, distinct, sorted, has } => {
                let list =
                    has.iter().fold(Field::ints(name, len, lo, hi).step(step), Field::has_value);
                with_options(list, &[(*distinct, Field::distinct), (*sorted, Field::sorted)])
            }
            Self::Str { lengths: [shortest, longest], alphabet, has } => {
                Field::word(name, shortest, longest, alphabet).has_letters(has)
            }
            Self::Rows { count, fields } => Field::rows(name, count, fields_of(fields)),
            Self::Tagged { count, kinds } => {
                let kinds = kinds.iter().map(|(tag, row)| (tag.clone().into(), fields_of(row)));
                Field::tagged_rows(name, count, kinds.collect())
            }
            Self::Grid { h, w, cell, distinct } => {
                let grid = match cell {
                    Cell::Int { lo, hi, step } => Field::grid(name, h, w, lo, hi).step(step),
                    Cell::Letter(alphabet) => Field::letter_grid(name, h, w, alphabet),
                };
                with_options(grid, &[(*distinct, Field::distinct)])
            }
            Self::Parents { n, ordered } => {
                with_options(Field::parents(name, n), &[(*ordered, Field::ordered)])
            }
            Self::Tree { n, ordered, weight } => {
                let tree = with_options(Field::tree(name, n), &[(*ordered, Field::ordered)]);
                with_weight(tree, weight.as_deref())
            }
            Self::Graph { n, m, directed, acyclic, connected, simple, ordered, weight } => {
                let options: [Choice; 5] = [
                    (*directed, Field::directed),
                    (*acyclic, Field::acyclic),
                    (*connected, Field::connected),
                    (!simple, Field::multigraph),
                    (*ordered, Field::ordered),
                ];
                with_weight(with_options(Field::graph(name, n, m), &options), weight.as_deref())
            }
        }
    }
}

impl FieldDeclaration {
    pub(crate) fn field(&self) -> Field {
        self.kind.field(&self.name)
    }

    /// Where the field `name` was declared, if it is this one or one inside it.
    pub(crate) fn place_of(&self, name: &str) -> Option<&Place> {
        match &self.kind {
            _ if self.name == name => Some(&self.place),
            Kind::Rows { fields, .. } => fields.iter().find_map(|field| field.place_of(name)),
            Kind::Tagged { kinds, .. } => {
                kinds.iter().flat_map(|(_, row)| row).find_map(|field| field.place_of(name))
            }
            Kind::Tree { weight, .. } | Kind::Graph { weight, .. } => {
                (weight.is_some() && name == "weight").then_some(&self.place)
            }
            Kind::Int { .. }
            | Kind::Ints { .. }
            | Kind::Str { .. }
            | Kind::Grid { .. }
            | Kind::Parents { .. } => None,
        }
    }
}
