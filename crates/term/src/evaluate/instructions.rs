//! Running loops, assignments and calls.

use std::sync::Arc;

use super::{Inputs, Interpreter};
use crate::subroutine::{Implementation, Instruction, split_place};
use crate::{Body, Datum, Node, Operator, Subroutine, Term};

/// The deepest nesting of calls that is evaluated. It is well below Python's recursion limit of
/// 1,000, so a term that has a value here also runs when it is printed as Python.
const MAX_CALL_DEPTH: usize = 200;

/// The result of running instructions: `None` for a failure, `Some(None)` to go on, and
/// `Some(Some(value))` for a `return`.
type Flow = Option<Option<Datum>>;

impl Subroutine {
    /// Its value on `arguments`, as [`Term::evaluate`] would give it.
    pub fn compute(self, arguments: &[Datum]) -> Option<Datum> {
        match self.0.twin {
            Some(twin) => twin(arguments),
            None => self.run_body(arguments),
        }
    }

    /// Runs its instructions, even if it has a faster [version in Rust](Self::computed_by).
    pub fn run_body(self, arguments: &[Datum]) -> Option<Datum> {
        Interpreter::<[i128]>::new(&[]).enter(self, arguments.to_vec())
    }
}

impl Body {
    /// The value that it returns, as [`Term::evaluate`] would give it.
    pub fn run(&self, inputs: &[Datum]) -> Option<Datum> {
        Interpreter::new(inputs).block(self)?
    }
}

impl<I: Inputs + ?Sized> Interpreter<'_, I> {
    pub(super) fn call(&mut self, subroutine: Subroutine, arguments: &[Term]) -> Option<Datum> {
        let arguments = self.data(arguments)?;
        match subroutine.0.twin {
            Some(twin) => twin(&arguments),
            None if subroutine.is_recursion() => self.enter(self.calls.last()?.0, arguments),
            None => self.enter(subroutine, arguments),
        }
    }

    fn enter(&mut self, subroutine: Subroutine, arguments: Vec<Datum>) -> Option<Datum> {
        if let Implementation::Rust(function) = subroutine.0.implementation {
            let numbers: Option<Vec<_>> = arguments.iter().map(Datum::int).collect();
            return Some(function(&numbers?).into());
        }
        self.spend(1)?;
        let body = subroutine.body().filter(|_| self.calls.len() < MAX_CALL_DEPTH)?;
        let first = self.locals.len();
        self.calls.push((subroutine, first));
        self.locals.extend(subroutine.parameters().iter().copied().zip(arguments));
        let result = self.block(body);
        self.locals.truncate(first);
        self.calls.pop();
        result?
    }

    fn block(&mut self, body: &Body) -> Flow {
        let outer = self.locals.len();
        let mut flow = Some(None);
        for instruction in &body.0 {
            flow = self.run(instruction);
            if !matches!(flow, Some(None)) {
                break;
            }
        }
        self.locals.truncate(outer);
        flow
    }

    fn run(&mut self, instruction: &Instruction) -> Flow {
        match instruction {
            Instruction::Declare { variable, value } => {
                let value = self.datum(*value)?;
                self.locals.push((*variable, value));
            }
            Instruction::Assign { place, value } => {
                let value = self.datum(*value)?;
                self.assign(*place, value)?;
            }
            Instruction::Push { place, value } => match (self.datum(*value)?, self.slot(*place)?) {
                (Datum::Int(number), Datum::List(items)) => Arc::make_mut(items).push(number),
                (row, Datum::Rows(rows)) => Arc::make_mut(rows).push(row),
                _ => return None,
            },
            Instruction::Branch { condition, then, otherwise } => {
                let chosen = if self.holds(*condition)? { then } else { otherwise };
                return self.block(chosen);
            }
            Instruction::For { variables, items, body } => {
                return self.for_each(variables, *items, |interpreter| interpreter.block(body));
            }
            Instruction::While { condition, body } => {
                while self.holds(*condition)? {
                    self.spend(1)?;
                    if let Some(result) = self.block(body)? {
                        return Some(Some(result));
                    }
                }
            }
            Instruction::Give(value) => return self.datum(*value).map(Some),
        }
        Some(None)
    }

    fn assign(&mut self, place: Term, value: Datum) -> Option<()> {
        match (place.node(), value) {
            (Node::Apply(Operator::Item, operands), Datum::Int(number)) => {
                let index = usize::try_from(self.integer(operands[1])?).ok()?;
                let Datum::List(items) = self.slot(operands[0])? else { return None };
                *Arc::make_mut(items).get_mut(index)? = number;
            }
            (_, value) => *self.slot(place)? = value,
        }
        Some(())
    }

    /// The storage that the target of an assignment names: a variable `a`, or its row `a[i]`.
    fn slot(&mut self, place: Term) -> Option<&mut Datum> {
        let (variable, indices) = split_place(place);
        let indices = self.data(&indices)?;
        let local = self.place_of(variable)?;
        indices.iter().try_fold(&mut self.locals[local].1, |slot, index| {
            let Datum::Rows(rows) = slot else { return None };
            Arc::make_mut(rows).get_mut(usize::try_from(index.int()?).ok()?)
        })
    }

    /// Runs `visit` with `variables` set to each item, until it fails or returns a value.
    pub(super) fn for_each(
        &mut self,
        variables: &[Term],
        items: Term,
        visit: impl FnMut(&mut Self) -> Flow,
    ) -> Flow {
        // `range`, `enumerate` and `zip` are iterated lazily. Building their lists would cost more
        // than most loops do.
        match (items.node(), variables) {
            (Node::Apply(Operator::Range, ends), [_]) => {
                let range = self.integer(ends[0])?..self.integer(ends[1])?;
                self.visit_rows(variables, range.map(|i| Some([Datum::Int(i)])), visit)
            }
            (Node::Apply(Operator::Enumerate, lists), [_, _]) => {
                let list = self.datum(lists[0])?;
                let pairs = (0..).zip(list.list()?).map(|(i, &x)| Some([i, x].map(Datum::Int)));
                self.visit_rows(variables, pairs, visit)
            }
            (Node::Apply(Operator::Zip, lists), [_, _]) => {
                let (a, b) = (self.datum(lists[0])?, self.datum(lists[1])?);
                let pairs = a.list()?.iter().zip(b.list()?);
                self.visit_rows(
                    variables,
                    pairs.map(|(&x, &y)| Some([x, y].map(Datum::Int))),
                    visit,
                )
            }
            (_, [_]) => {
                let items = self.datum(items)?;
                let singles = (0..items.length()?).map(|place| Some([items.item(place)?]));
                self.visit_rows(variables, singles, visit)
            }
            _ => {
                let table = self.datum(items)?;
                let rows = table.rows()?.iter().map(|row| {
                    let columns = row.list().filter(|row| row.len() == variables.len())?;
                    Some(columns.iter().copied().map(Datum::Int))
                });
                self.visit_rows(variables, rows, visit)
            }
        }
    }

    fn visit_rows(
        &mut self,
        variables: &[Term],
        rows: impl Iterator<Item = Option<impl IntoIterator<Item = Datum>>>,
        mut visit: impl FnMut(&mut Self) -> Flow,
    ) -> Flow {
        let outer = self.locals.len();
        for row in rows {
            self.spend(1)?;
            self.locals.extend(variables.iter().copied().zip(row?));
            let flow = visit(self);
            self.locals.truncate(outer);
            if !matches!(flow, Some(None)) {
                return flow;
            }
        }
        Some(None)
    }
}
