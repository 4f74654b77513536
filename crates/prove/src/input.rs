//! An input as variables, with the condition that it is legal.

mod reader;
mod unknowns;

use boyi_cases::{Case, Format};
use boyi_syntax::tree::Program;
use boyi_term::{Model, Term};

use self::reader::Reader;
use self::unknowns::Unknowns;
use crate::translate::{Machine, PyValue, Translated};

/// Fixed lengths, by field name: the value of each field that is a length, and the length of each
/// word whose length no field gives.
pub(crate) type Lengths = Vec<(String, i128)>;

pub(crate) struct Input {
    /// Each field as Python sees it.
    pub(crate) fields: Vec<(String, PyValue)>,
    /// A condition that every legal input satisfies. With a list of unknown length, some illegal
    /// inputs may satisfy it too.
    pub(crate) legal: Term,
    /// The format, restricted to the fixed [`Lengths`] if any were given.
    pub(crate) format: Format,
    unknowns: Vec<Unknowns>,
}

impl Input {
    /// Makes variables for the fields of `format`. `lengths` fixes the length of each list; without
    /// it, lists may have any length.
    pub(crate) fn read(format: &Format, lengths: Option<&Lengths>) -> Translated<Self> {
        let program = Program::default();
        let mut reader = Reader::new(Machine::new(&program), lengths);
        let unknowns = format.fields().iter().map(|field| reader.field(field, field.name()));
        let unknowns = unknowns.collect::<Translated<Vec<_>>>()?;
        let legal = Term::all(reader.legal);
        if let Some(fault) = reader.machine.faults.pop() {
            return Err(fault.cause);
        }
        let narrowed =
            lengths.into_iter().flatten().fold(format.clone(), |format, (name, length)| {
                format.narrowed(name, *length..=*length).unwrap_or(format)
            });
        let names = format.fields().iter().map(|field| field.name().to_owned());
        let fields = names.zip(unknowns.iter().map(Unknowns::value));
        Ok(Self { fields: fields.collect(), legal, format: narrowed, unknowns })
    }

    /// Whether some list has no fixed length.
    pub(crate) fn is_long(&self) -> bool {
        self.unknowns.iter().any(Unknowns::is_long)
    }

    /// Its integer variables.
    pub(crate) fn variables(&self) -> Vec<Term> {
        let mut variables: Vec<_> = self.unknowns.iter().flat_map(Unknowns::numbers).collect();
        variables.retain(|variable| variable.constant().is_none());
        variables
    }

    /// Those of its integer variables that occur in `terms`.
    pub(crate) fn variables_in(&self, terms: &[Term]) -> Vec<Term> {
        let mut variables = self.variables();
        variables.retain(|&variable| terms.iter().any(|term| term.mentions(variable)));
        variables
    }

    /// The name and the term of each length that [`Lengths`] can fix.
    pub(crate) fn lengths(&self) -> Vec<(&str, Term)> {
        let fields = self.format.fields().iter().zip(&self.unknowns);
        let lengths = fields.filter_map(|(field, unknowns)| match *unknowns {
            Unknowns::Int(x) if field.is_length() => Some((field.name(), x)),
            Unknowns::Word { own_length, .. } => Some((field.name(), own_length?)),
            _ => None,
        });
        lengths.collect()
    }

    /// The conjuncts of [`legal`](Self::legal) that share a variable with `terms`, directly or
    /// through other conjuncts. Leaving out the rest keeps a query small.
    pub(crate) fn context(&self, terms: &[Term]) -> Term {
        let mut symbols: Vec<_> = terms.iter().flat_map(|term| term.symbols()).collect();
        let variables = self.variables();
        let mut left: Vec<_> =
            self.legal.conjuncts().into_iter().map(|fact| (fact, fact.symbols())).collect();
        let mut kept = Vec::new();
        // A fact about a list is kept only if `terms` use the list itself, and not just its length.
        while let Some(place) = left.iter().position(|(_, own)| {
            own.iter().any(|s| symbols.contains(s))
                && own.iter().all(|s| symbols.contains(s) || variables.contains(s))
        }) {
            let (fact, own) = left.swap_remove(place);
            kept.push(fact);
            symbols.extend(own);
        }
        Term::all(kept)
    }

    pub(crate) fn model(&self, case: &Case) -> Model {
        let mut model = Model::default();
        for (unknowns, value) in self.unknowns.iter().zip(case.values()) {
            unknowns.assign(value, &mut model);
        }
        model
    }

    /// The case whose fields have the values in `model`. `None` if the model lacks a number or a
    /// list.
    pub(crate) fn case(&self, model: &Model) -> Option<Case> {
        let values = self.unknowns.iter().map(|unknowns| unknowns.read(model));
        values.collect::<Option<_>>().map(Case::new)
    }
}
