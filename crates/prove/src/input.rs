//! An input as unknowns, with the condition that it is legal.

use boyi_cases::{Case, Expr, ExprView, Field, Format, Kind, Operator, Value as FieldValue};
use boyi_syntax::tree::Program;

use crate::translate::{Binder, Machine, Piece, Seq, SeqKind, Translated, Value};
use crate::tuning;
use boyi_term::{Column, FoldOp, Model, Op, Ranges, Term};

/// A value for each field that gives a length.
pub(crate) type Lengths = Vec<(String, i128)>;

/// The unknowns of one field.
enum Unknowns {
    Int(Term),
    Ints(Vec<Term>),
    Rows(Vec<Vec<Unknowns>>),
    /// A list, or rows of integers, of this length.
    Long(Term, Vec<Column>),
}

pub(crate) struct Input {
    /// Each field as Python sees it.
    pub(crate) fields: Vec<(String, Value)>,
    /// It holds of every legal input. For a list of unknown length, it may hold of others too.
    pub(crate) legal: Term,
    /// The format, narrowed to the lengths.
    pub(crate) format: Format,
    unknowns: Vec<Unknowns>,
}

struct Reader<'a> {
    machine: Machine<'a>,
    lengths: Option<&'a Lengths>,
    /// The integer fields so far, and the index if there is one.
    scope: Vec<(String, Term)>,
    index: Term,
    legal: Vec<Term>,
}

impl Input {
    /// Without `lengths`, lists may have any length.
    pub(crate) fn read(format: &Format, lengths: Option<&Lengths>) -> Translated<Self> {
        let program = Program::default();
        let machine = Machine::new(&program);
        let mut reader =
            Reader { machine, lengths, scope: Vec::new(), index: Term::int(0), legal: Vec::new() };
        let unknowns = format.fields().iter().map(|field| reader.field(field, field.name()));
        let unknowns = unknowns.collect::<Translated<Vec<_>>>()?;
        let legal = Term::all(reader.legal);
        if reader.machine.faults.iter().any(|fault| !is_ruled_out(fault.when, legal)) {
            return reader.machine.refuse("a power in a bound");
        }
        let narrowed =
            lengths.into_iter().flatten().fold(format.clone(), |format, (name, length)| {
                format.narrowed(name, *length..=*length).unwrap_or(format)
            });
        let fields = format
            .fields()
            .iter()
            .zip(&unknowns)
            .map(|(field, own)| (field.name().to_owned(), own.value()));
        Ok(Self { fields: fields.collect(), legal, format: narrowed, unknowns })
    }

    /// Whether some list has no fixed length.
    pub(crate) fn is_long(&self) -> bool {
        self.unknowns.iter().any(|unknowns| matches!(unknowns, Unknowns::Long(..)))
    }

    /// Its integer variables.
    pub(crate) fn variables(&self) -> Vec<Term> {
        let mut variables = Vec::new();
        self.unknowns.iter().for_each(|unknowns| unknowns.collect(&mut variables));
        variables.retain(|variable| variable.constant().is_none());
        variables
    }

    /// The parts of [`legal`](Self::legal) that bear on `terms`.
    pub(crate) fn context(&self, terms: &[Term]) -> Term {
        let mut symbols: Vec<_> = terms.iter().flat_map(|term| term.symbols()).collect();
        let variables = self.variables();
        let mut left: Vec<_> =
            self.legal.conjuncts().into_iter().map(|fact| (fact, fact.symbols())).collect();
        let mut kept = Vec::new();
        // A list is brought in only by name, and not by its length.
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
        self.unknowns
            .iter()
            .zip(case.values())
            .for_each(|(unknowns, value)| unknowns.assign(value, &mut model));
        model
    }

    /// `None` if some list has no fixed length.
    pub(crate) fn case(&self, model: &Model) -> Option<Case> {
        self.unknowns
            .iter()
            .map(|unknowns| unknowns.read(model))
            .collect::<Option<_>>()
            .map(Case::new)
    }
}

/// Whether the bounds in `legal` are enough to see that `condition` is false.
fn is_ruled_out(condition: Term, legal: Term) -> bool {
    let mut ranges = Ranges::implied_by(legal);
    condition.conjuncts().into_iter().any(|conjunct| ranges.refutes(conjunct))
}

impl Unknowns {
    fn value(&self) -> Value {
        let row = |mut values: Vec<Value>| {
            if values.len() == 1 { values.remove(0) } else { Value::tuple(values) }
        };
        match self {
            Self::Int(x) => Value::Int(*x),
            Self::Ints(list) => Value::tuple(list.iter().copied().map(Value::Int)),
            Self::Rows(rows) => {
                Value::tuple(rows.iter().map(|own| row(own.iter().map(Self::value).collect())))
            }
            Self::Long(length, columns) => {
                let binder = Binder::new("i", Term::int(0), *length);
                let elements =
                    columns.iter().map(|&column| Value::Int(Term::at(column, binder.variable)));
                Value::Seq(Seq::new(
                    SeqKind::Tuple,
                    vec![Piece::over(binder, row(elements.collect()))],
                    true,
                ))
            }
        }
    }

    fn collect(&self, variables: &mut Vec<Term>) {
        match self {
            Self::Int(x) => variables.push(*x),
            Self::Ints(list) => variables.extend(list),
            Self::Rows(rows) => rows.iter().flatten().for_each(|own| own.collect(variables)),
            Self::Long(..) => {}
        }
    }

    fn assign(&self, value: &FieldValue, model: &mut Model) {
        match (self, value) {
            (Self::Int(x), FieldValue::Int(value)) if x.constant().is_none() => {
                model.values.extend([(*x, *value)])
            }
            (Self::Ints(list), FieldValue::Ints(values)) => {
                model.values.extend(list.iter().copied().zip(values.iter().copied()));
            }
            (Self::Rows(rows), FieldValue::Rows(values)) => {
                let pairs = rows.iter().flatten().zip(values.iter().flatten());
                pairs.for_each(|(own, value)| own.assign(value, model));
            }
            (Self::Long(_, columns), FieldValue::Ints(values)) => {
                model.lists.extend([(columns[0], values.clone())])
            }
            (Self::Long(_, columns), FieldValue::Rows(rows)) => {
                for (nth, &column) in columns.iter().enumerate() {
                    let cell = |row: &Vec<FieldValue>| {
                        if let FieldValue::Int(x) = row[nth] { x } else { 0 }
                    };
                    model.lists.insert(column, rows.iter().map(cell).collect());
                }
            }
            _ => {}
        }
    }

    fn read(&self, model: &Model) -> Option<FieldValue> {
        Some(match self {
            Self::Int(x) => FieldValue::Int(model.value(*x)?),
            Self::Ints(list) => {
                FieldValue::Ints(list.iter().map(|&x| model.value(x)).collect::<Option<_>>()?)
            }
            Self::Rows(rows) => {
                let row = |row: &Vec<Self>| row.iter().map(|own| own.read(model)).collect();
                FieldValue::Rows(rows.iter().map(row).collect::<Option<_>>()?)
            }
            Self::Long(..) => return None,
        })
    }
}

impl Reader<'_> {
    fn bound(&mut self, expr: &Expr) -> Translated<Term> {
        Ok(match expr.view() {
            ExprView::Number(x) => Term::int(x),
            ExprView::Index => self.index,
            ExprView::Field(name) => {
                let found = self.scope.iter().rev().find(|known| known.0 == name);
                self.machine.need(found, "a bound on an unknown field")?.1
            }
            ExprView::Binary(operator, a, b) => {
                let (a, b) = (self.bound(a)?, self.bound(b)?);
                match operator {
                    Operator::Add => a + b,
                    Operator::Subtract => a - b,
                    Operator::Multiply => a * b,
                    Operator::Divide | Operator::Remainder => {
                        self.legal.push(b.differs(0));
                        Term::binary(
                            if operator == Operator::Divide { Op::Divide } else { Op::Remainder },
                            a,
                            b,
                        )
                    }
                    Operator::Power => self.machine.power(a, b)?,
                    Operator::Min => a.least(b),
                    Operator::Max => a.greatest(b),
                    _ => return self.machine.refuse(format!("the bound {expr}")),
                }
            }
            ExprView::Other => return self.machine.refuse(format!("the bound {expr}")),
        })
    }

    fn require_within(&mut self, x: Term, [lo, hi, step]: [&Expr; 3]) -> Translated<()> {
        let (lo, hi, step) = (self.bound(lo)?, self.bound(hi)?, self.bound(step)?);
        self.legal.extend([
            x.within(lo, hi + 1),
            step.above(0),
            (x - lo).remainder(step).equals(0),
        ]);
        Ok(())
    }

    /// Runs `read` with `i` as the index, from 1, and forgets the fields that it declares.
    fn at_index<T>(
        &mut self,
        i: Term,
        read: impl FnOnce(&mut Self) -> Translated<T>,
    ) -> Translated<T> {
        let (declared, outer) = (self.scope.len(), std::mem::replace(&mut self.index, i));
        let result = read(self);
        self.scope.truncate(declared);
        self.index = outer;
        result
    }

    /// The length of a sequence, if it is to be written out.
    fn fixed(&mut self, length: Term, name: &str) -> Translated<Option<i128>> {
        self.legal.push(length.at_least(0));
        match length.constant().filter(|&length| length <= tuning::MAX_FIXED_LENGTH) {
            None if self.lengths.is_some() => {
                self.machine.refuse(format!("the length of the field `{name}`"))
            }
            fixed => Ok(fixed.filter(|_| self.lengths.is_some())),
        }
    }

    fn field(&mut self, field: &Field, name: &str) -> Translated<Unknowns> {
        let unknowns = match field.kind() {
            Kind::Int { lo, hi, step, .. } => {
                let given = self.lengths.into_iter().flatten().find(|length| length.0 == name);
                let x = given.map_or_else(|| Term::variable(name), |length| Term::int(length.1));
                self.require_within(x, [lo, hi, step])?;
                self.scope.push((field.name().to_owned(), x));
                Unknowns::Int(x)
            }
            Kind::Ints { len, lo, hi, step, distinct, sorted, has, .. } => {
                let length = self.bound(len)?;
                let Some(length) = self.fixed(length, name)? else {
                    return self.long(length, &[(name, [lo, hi, step])], false);
                };
                let list: Vec<_> =
                    (0..length).map(|nth| Term::variable(&format!("{name}[{nth}]"))).collect();
                for (nth, &x) in list.iter().enumerate() {
                    self.at_index(Term::int(nth as i128 + 1), |reader| {
                        reader.require_within(x, [lo, hi, step])
                    })?;
                    self.legal.extend(
                        list[..nth].iter().filter(|_| *distinct).map(|&earlier| earlier.differs(x)),
                    );
                    self.legal.extend(
                        list[..nth].last().filter(|_| *sorted).map(|&earlier| earlier.at_most(x)),
                    );
                }
                if let Some(wanted) = has {
                    let wanted = self.bound(wanted)?;
                    self.legal.push(Term::any(list.iter().map(|x| x.equals(wanted))));
                }
                Unknowns::Ints(list)
            }
            Kind::Rows { count, fields, .. } => {
                let count = self.bound(count)?;
                let Some(count) = self.fixed(count, name)? else {
                    let columns = fields.iter().map(|inner| match inner.kind() {
                        Kind::Int { lo, hi, step, .. } => Ok((inner.name(), [lo, hi, step])),
                        _ => {
                            self.machine.refuse(format!("the field `{}` inside rows", inner.name()))
                        }
                    });
                    return self.long(count, &columns.collect::<Translated<Vec<_>>>()?, true);
                };
                let rows = (0..count).map(|nth| {
                    self.at_index(Term::int(nth + 1), |reader| {
                        fields
                            .iter()
                            .map(|inner| reader.field(inner, &format!("{}[{nth}]", inner.name())))
                            .collect()
                    })
                });
                Unknowns::Rows(rows.collect::<Translated<_>>()?)
            }
            _ => {
                return self
                    .machine
                    .refuse(format!("the field `{name}`, which is not made of integers alone"));
            }
        };
        // One case keeps to the cap on all of them only if no other can be negative.
        if let (Some(cap), Kind::Int { lo, .. } | Kind::Ints { lo, .. }) =
            (field.sum_cap(), field.kind())
            && lo.constant().is_some_and(|lo| lo >= 0)
        {
            let mut numbers = Vec::new();
            unknowns.collect(&mut numbers);
            self.legal.push(Term::sum(numbers).at_most(cap));
        }
        Ok(unknowns)
    }

    /// Lists of one unknown length. With `are_rows`, the bounds of each may use those before it.
    fn long(
        &mut self,
        length: Term,
        lists: &[(&str, [&Expr; 3])],
        are_rows: bool,
    ) -> Translated<Unknowns> {
        let binder = Binder::new("i", Term::int(0), length.greatest(0));
        let (mark, mut columns) = (self.legal.len(), Vec::new());
        self.at_index(binder.variable + 1, |reader| {
            lists.iter().try_for_each(|&(name, bounds)| {
                let column = Column(Term::variable(name));
                let element = Term::at(column, binder.variable);
                columns.push(column);
                reader.require_within(element, bounds)?;
                reader.scope.extend(are_rows.then(|| (name.to_owned(), element)));
                Ok(())
            })
        })?;
        for fact in Term::all(self.legal.split_off(mark)).conjuncts() {
            // For `x <= hi`, the fold is the maximum of `x`, as the guess would write it.
            let excess = fact.excess().unwrap_or_else(|| (!fact).count());
            let (_, mut varying) = excess.linear();
            varying.retain(|part| part.0.mentions(binder.variable));
            let varying = Term::combination(0, &varying);
            let greatest = Binder::fold(&[binder], Term::truth(true), FoldOp::Max, varying);
            let limit = (varying - excess).greatest(FoldOp::Max.identity());
            self.legal.extend(
                greatest.filter(|_| fact.mentions(binder.variable)).map(|x| x.at_most(limit)),
            );
        }
        Ok(Unknowns::Long(binder.to, columns))
    }
}
