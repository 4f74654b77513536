//! Makes variables for the declared fields, and turns their bounds into a condition on them.

use boyi_cases::{Expr, Field, Kind};
use boyi_term::{Column, FoldOp, Node, Operator, Ranges, Term};

use super::Lengths;
use super::unknowns::Unknowns;
use crate::translate::{Binder, Machine, PyValue, Translated, code_of};
use crate::tuning;

pub(super) struct Reader<'a> {
    pub(super) machine: Machine<'a>,
    lengths: Option<&'a Lengths>,
    /// The integer fields read so far, which later bounds may name.
    scope: Vec<(String, Term)>,
    /// The value of `i` in a declared bound such as `a[i] <= i`: the index of the current element,
    /// from 1.
    index: Term,
    pub(super) legal: Vec<Term>,
}

/// What each element of a list must be.
#[derive(Clone, Copy)]
enum Element<'a> {
    /// The least value, the greatest and the step.
    Number([&'a Expr; 3]),
    Letter(&'a [char]),
}

impl<'a> Element<'a> {
    fn of(field: &'a Field) -> Option<Self> {
        match field.kind() {
            Kind::Int { lo, hi, step, .. } | Kind::Ints { lo, hi, step, .. } => {
                Some(Self::Number([lo, hi, step]))
            }
            Kind::Str { alphabet, .. } => Some(Self::Letter(alphabet)),
            _ => None,
        }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn new(machine: Machine<'a>, lengths: Option<&'a Lengths>) -> Self {
        Self { machine, lengths, scope: Vec::new(), index: Term::int(0), legal: Vec::new() }
    }

    fn bound(&mut self, expr: &Expr) -> Translated<Term> {
        self.bound_of(expr.term())
    }

    fn bound_of(&mut self, written: Term) -> Translated<Term> {
        let (operator, a, b) = match written.node() {
            Node::Linear(..) => return Ok(written),
            Node::Variable(variable) => {
                let field = self.scope.iter().rev().find(|known| *known.0 == *variable.name);
                return Ok(field.map_or(self.index, |field| field.1));
            }
            Node::Apply(operator, sides) if sides.len() == 2 => {
                (operator, self.bound_of(sides[0])?, self.bound_of(sides[1])?)
            }
            _ => return self.machine.refuse(format!("the bound {written}")),
        };
        if let Operator::Divide | Operator::Remainder = operator {
            self.legal.push(b.differs(0));
        }
        Ok(match operator {
            Operator::Add => a + b,
            Operator::Subtract => a - b,
            Operator::Multiply => a * b,
            Operator::Divide => a.quotient(b),
            Operator::Remainder => a.remainder(b),
            Operator::Power => self.power(a, b)?,
            Operator::Min => a.least(b),
            Operator::Max => a.greatest(b),
            _ => return self.machine.refuse(format!("the bound {written}")),
        })
    }

    /// Translates a power in a bound. The translation is exact only up to some exponent, so the
    /// bounds read so far must imply that limit. Later bounds cannot be used for this, since they
    /// may depend on the translated power itself.
    fn power(&mut self, base: Term, exponent: Term) -> Translated<Term> {
        let power = self.machine.power(base, exponent)?;
        let mut ranges = Ranges::implied_by(Term::all(self.legal.clone()));
        for fault in std::mem::take(&mut self.machine.faults) {
            if !fault.when.conjuncts().into_iter().any(|fact| ranges.refutes(fact)) {
                return self.machine.refuse("a power in a bound");
            }
        }
        Ok(power)
    }

    fn require(&mut self, x: Term, element: Element) -> Translated<()> {
        match element {
            Element::Number([lo, hi, step]) => {
                let (lo, hi, step) = (self.bound(lo)?, self.bound(hi)?, self.bound(step)?);
                let is_on_step = (x - lo).remainder(step).equals(0);
                self.legal.extend([x.within(lo, hi + 1), step.above(0), is_on_step]);
            }
            Element::Letter(alphabet) => {
                let codes = Vec::from_iter(alphabet.iter().map(|&letter| code_of(letter)));
                let (&first, &last) =
                    self.machine.need(codes.first().zip(codes.last()), "no letters")?;
                self.legal.push(x.within(first, last + 1));
                if (last - first).constant() != Some(codes.len() as i128 - 1) {
                    self.legal.push(Term::any(codes.iter().map(|&code| x.equals(code))));
                }
            }
        }
        Ok(())
    }

    /// Runs `read` with `i` as the 1-based index that bounds may use. The fields that `read`
    /// declares go out of scope afterwards.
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

    /// The length of a sequence, if each of its elements is to get a variable. `None` for a
    /// sequence of unknown length.
    fn fixed(&mut self, length: Term, name: &str) -> Translated<Option<i128>> {
        self.legal.push(length.at_least(0));
        match length.constant().filter(|&length| length <= tuning::MAX_FIXED_LENGTH) {
            None if self.lengths.is_some() => {
                self.machine.refuse(format!("the length of the field `{name}`"))
            }
            fixed => Ok(fixed.filter(|_| self.lengths.is_some())),
        }
    }

    /// The term for the integer field `name`, or for the length of the word `name`: a constant if
    /// `lengths` fixes it, and else a new variable.
    fn number(&self, name: &str, shown_as: &str) -> Term {
        match self.lengths.into_iter().flatten().find(|length| length.0 == name) {
            Some(&(_, length)) => Term::int(length),
            None => Term::variable(shown_as),
        }
    }

    /// Makes the variables for `field`, named after `name`, and adds its bounds to `legal`.
    pub(super) fn field(&mut self, field: &Field, name: &str) -> Translated<Unknowns> {
        let unknowns = match field.kind() {
            Kind::Int { lo, hi, step, .. } => {
                let x = self.number(name, name);
                self.require(x, Element::Number([lo, hi, step]))?;
                self.scope.push((field.name().to_owned(), x));
                Unknowns::Int(x)
            }
            Kind::Ints { len, lo, hi, step, distinct, sorted, has, .. } => {
                let length = self.bound(len)?;
                let list = self.list(name, length, Element::Number([lo, hi, step]))?;
                self.require_order(&list, *distinct, *sorted)?;
                if let Some(wanted) = has {
                    let wanted = PyValue::Int(self.bound(wanted)?);
                    self.legal.push(self.machine.contains(&list.value(), &wanted)?);
                }
                list
            }
            Kind::Str { shortest, longest, alphabet, has, .. } => {
                let (shortest, longest) = (self.bound(shortest)?, self.bound(longest)?);
                let has_own_length = shortest != longest;
                let length = match has_own_length {
                    true => self.number(name, &format!("len({name})")),
                    false => shortest,
                };
                self.legal.push(length.within(shortest, longest + 1));
                let codes = Box::new(self.list(name, length, Element::Letter(alphabet))?);
                let word = Unknowns::Word { codes, own_length: has_own_length.then_some(length) };
                if !has.is_empty() {
                    let part = PyValue::Text(has.as_str().into());
                    self.legal.push(self.machine.contains(&word.value(), &part)?);
                }
                word
            }
            Kind::Rows { count, fields, .. } => self.rows(name, count, fields)?,
            Kind::Grid { height, width, row, distinct, .. } => {
                self.grid(name, [height, width], row, *distinct)?
            }
            _ => {
                let construct = format!("the field `{name}`, which is a graph or has tagged rows");
                return self.machine.refuse(construct);
            }
        };
        // A limit such as "the sum of `n` over all cases is at most 10^5" bounds `n` in one case
        // only if `n` cannot be negative in the others.
        if let (Some(cap), Kind::Int { lo, .. } | Kind::Ints { lo, .. }) =
            (field.sum_cap(), field.kind())
            && lo.constant().is_some_and(|lo| lo >= 0)
        {
            self.legal.push(Term::sum(unknowns.numbers()).at_most(cap));
        }
        Ok(unknowns)
    }

    fn list(&mut self, name: &str, length: Term, element: Element) -> Translated<Unknowns> {
        let Some(length) = self.fixed(length, name)? else {
            return self.columns(length, &[(name, element)]);
        };
        let list = Vec::from_iter((0..length).map(|nth| Term::variable(&format!("{name}[{nth}]"))));
        for (&x, nth) in list.iter().zip(1..) {
            self.at_index(Term::int(nth), |reader| reader.require(x, element))?;
        }
        Ok(Unknowns::Ints(list))
    }

    fn require_order(&mut self, list: &Unknowns, distinct: bool, sorted: bool) -> Translated<()> {
        let items = self.machine.elements(&list.value())?;
        if distinct {
            self.legal.push(!self.machine.has_twins(&items)?);
        }
        let is_in_order =
            |earlier: Term, later: Term| earlier.at_most(later - i128::from(distinct));
        match list {
            Unknowns::Ints(numbers) if sorted => {
                self.legal.extend(numbers.windows(2).map(|pair| is_in_order(pair[0], pair[1])))
            }
            Unknowns::Long(length, columns) if sorted => {
                let binder = Binder::new("i", Term::int(1), *length);
                let [earlier, later] =
                    [1, 0].map(|back| Term::at(columns[0], binder.variable - back));
                self.require_throughout(&[binder], is_in_order(earlier, later));
            }
            _ => {}
        }
        Ok(())
    }

    fn rows(&mut self, name: &str, count: &Expr, fields: &[Field]) -> Translated<Unknowns> {
        let count = self.bound(count)?;
        let Some(count) = self.fixed(count, name)? else {
            let columns = fields.iter().map(|inner| match inner.kind() {
                Kind::Int { lo, hi, step, .. } => {
                    Ok((inner.name(), Element::Number([lo, hi, step])))
                }
                _ => self.machine.refuse(format!("the field `{}` inside rows", inner.name())),
            });
            let list = self.columns(count, &columns.collect::<Translated<Vec<_>>>()?)?;
            return Ok(Unknowns::LongRows(Box::new(list)));
        };
        let rows = (0..count).map(|nth| {
            self.at_index(Term::int(nth + 1), |reader| {
                let name = |inner: &Field| format!("{}[{nth}]", inner.name());
                fields.iter().map(|inner| reader.field(inner, &name(inner))).collect()
            })
        });
        Ok(Unknowns::Rows(rows.collect::<Translated<_>>()?))
    }

    fn grid(
        &mut self,
        name: &str,
        [height, width]: [&Expr; 2],
        row: &Field,
        distinct: bool,
    ) -> Translated<Unknowns> {
        let (height, width) = (self.bound(height)?, self.bound(width)?);
        let element = self.machine.need(Element::of(row), "the field of this grid")?;
        let is_text = matches!(element, Element::Letter(_));
        // Bounds on a cell that use the index `i` are left out. That is sound: the proof then
        // covers some illegal inputs too.
        let index = Term::variable("i");
        let require_cell = |reader: &mut Self, cell: Term| {
            let mark = reader.legal.len();
            reader.at_index(index, |reader| reader.require(cell, element))?;
            let facts = Term::all(reader.legal.split_off(mark)).conjuncts();
            Ok(Term::all(facts.into_iter().filter(|fact| !fact.mentions(index))))
        };
        if let (Some(height), Some(width)) = (self.fixed(height, name)?, self.fixed(width, name)?) {
            let cell = |i, j| Term::variable(&format!("{name}[{i}][{j}]"));
            let lines =
                Vec::from_iter((0..height).map(|i| Vec::from_iter((0..width).map(|j| cell(i, j)))));
            for &cell in lines.iter().flatten() {
                let is_legal = require_cell(self, cell)?;
                self.legal.push(is_legal);
            }
            self.require_order(&Unknowns::Ints(lines.concat()), distinct, false)?;
            let line = |cells| match is_text {
                true => Unknowns::Word { codes: Box::new(Unknowns::Ints(cells)), own_length: None },
                false => Unknowns::Ints(cells),
            };
            return Ok(Unknowns::Rows(lines.into_iter().map(|cells| vec![line(cells)]).collect()));
        }
        let widest = Ranges::implied_by(Term::all(self.legal.clone())).of(width).greatest();
        let widest = widest.filter(|&widest| widest <= tuning::MAX_GRID_WIDTH);
        let stride = self.machine.need(widest, &format!("the field `{name}`, a grid so wide"))?;
        let [i, j] = [height, width].map(|count| Binder::over_indices(count.greatest(0)));
        let cells = Column(Term::variable(name));
        let is_legal = require_cell(self, Term::at(cells, i.variable * stride + j.variable))?;
        self.require_throughout(&[i, j], is_legal);
        Ok(Unknowns::Grid { height: i.to, width: j.to, stride, cells, is_text })
    }

    /// Makes lists that share one unknown `length`, such as the columns of a table. The bounds of
    /// each list may use the same row of the lists before it.
    fn columns(&mut self, length: Term, lists: &[(&str, Element)]) -> Translated<Unknowns> {
        let binder = Binder::over_indices(length.greatest(0));
        let (mark, mut columns) = (self.legal.len(), Vec::new());
        self.at_index(binder.variable + 1, |reader| {
            lists.iter().try_for_each(|&(name, element)| {
                let column = Column(Term::variable(name));
                let x = Term::at(column, binder.variable);
                columns.push(column);
                reader.require(x, element)?;
                reader.scope.push((name.to_owned(), x));
                Ok(())
            })
        })?;
        let is_legal = Term::all(self.legal.split_off(mark));
        self.require_throughout(&[binder], is_legal);
        Ok(Unknowns::Long(binder.to, columns))
    }

    /// Adds to `legal` that `condition` holds for all values of the loop variables `binders`.
    fn require_throughout(&mut self, binders: &[Binder], condition: Term) {
        let variables = Vec::from_iter(binders.iter().map(|binder| binder.variable));
        for fact in condition.conjuncts().into_iter().filter(|fact| fact.mentions_any(&variables)) {
            let Some(excess) = fact.excess() else {
                self.legal.push(Binder::tally(binders, !fact).at_most(0));
                continue;
            };
            // State "every `a[i] <= hi`" as `max(a) <= hi`, so that a `max(a)` in the guess is the
            // same term.
            let (_, mut varying) = excess.linear();
            varying.retain(|part| part.0.mentions_any(&variables));
            let varying = Term::combination(0, &varying);
            let greatest = Binder::fold(binders, Term::truth(true), FoldOp::Max, varying);
            let limit = (varying - excess).greatest(FoldOp::Max.identity());
            self.legal.push(greatest.at_most(limit));
        }
    }
}
