//! Expressions other than calls.

use std::rc::Rc;

use boyi_syntax::tree::{
    BinaryOp, Clause, Collection, Constant, Expr, ExprKind, Slot, Target, UnaryOp,
};
use boyi_term::Term;

use super::loops::Changes;
use super::machine::{Machine, Translated};
use super::{PyValue, Seq, SeqKind};

impl Machine<'_> {
    pub(super) fn evaluate(&mut self, expr: &Expr) -> Translated<PyValue> {
        let outer = self.line;
        self.step(expr.line)?;
        let value = self.value_of(&expr.kind)?;
        self.line = outer;
        Ok(value)
    }

    /// Like `evaluate`, for a use that keeps no reference to the value, such as `len(a)`. A list
    /// then gains no alias, so a later change to it in place can still be translated.
    pub(super) fn inspect(&mut self, expr: &Expr) -> Translated<PyValue> {
        match expr.kind {
            ExprKind::Local(slot) => self.read(0, slot, false),
            _ => self.evaluate(expr),
        }
    }

    fn value_of(&mut self, expr: &ExprKind) -> Translated<PyValue> {
        Ok(match expr {
            ExprKind::Constant(constant) => self.constant(constant)?,
            ExprKind::Global(id) => self.constant(&self.program.globals[*id].value)?,
            ExprKind::Local(slot) => self.read(0, *slot, true)?,
            ExprKind::Outer(levels, slot) => self.read(*levels, *slot, true)?,
            ExprKind::Function(id) => PyValue::Function(*id, None),
            ExprKind::Closure(id) => PyValue::Function(*id, Some(self.frame().number)),
            ExprKind::Builtin(builtin) => PyValue::Builtin(*builtin),
            ExprKind::Unary(UnaryOp::Not, operand) => PyValue::Bool(!self.condition(operand)?),
            ExprKind::Unary(op, operand) => {
                let operand = self.evaluate(operand)?;
                let x = self.integer(&operand)?;
                PyValue::Int(match op {
                    UnaryOp::USub => -x,
                    UnaryOp::Invert => -x - 1,
                    UnaryOp::UAdd | UnaryOp::Not => x,
                })
            }
            ExprKind::Binary(BinaryOp::Pow, base, exponent)
                if matches!(exponent.kind, ExprKind::Constant(Constant::Float(0.5))) =>
            {
                let base = self.evaluate(base)?;
                self.float_root(&base)?
            }
            ExprKind::Binary(op, a, b) => {
                let (a, b) = (self.inspect(a)?, self.inspect(b)?);
                self.binary(*op, &a, &b)?
            }
            ExprKind::Compare(first, rest) => {
                let (mut left, mut holds) = (self.inspect(first)?, Term::truth(true));
                for (op, operand) in rest {
                    let mut link = |machine: &mut Self| {
                        let right = machine.inspect(operand)?;
                        let holds = machine.compare(*op, &left, &right)?;
                        left = right;
                        Ok(holds)
                    };
                    holds = holds & self.only_if(holds, &mut link)?.unwrap_or(holds);
                }
                PyValue::Bool(holds)
            }
            ExprKind::And(operands) => self.short_circuit(operands, true, false)?,
            ExprKind::Or(operands) => self.short_circuit(operands, false, false)?,
            ExprKind::Conditional(test, a, b) => {
                let condition = self.condition(test)?;
                let a = self.only_if(condition, |machine| machine.evaluate(a))?;
                let b = self.only_if(!condition, |machine| machine.evaluate(b))?;
                a.unwrap_or(PyValue::Never).or_else(condition, b.unwrap_or(PyValue::Never))
            }
            ExprKind::Tuple(items) => PyValue::Seq(self.display(items, SeqKind::Tuple)?),
            ExprKind::List(items) => PyValue::Seq(self.display(items, SeqKind::List)?),
            ExprKind::Set(items) => {
                let items = self.display(items, SeqKind::List)?;
                PyValue::Seq(self.set_of(&items)?)
            }
            ExprKind::Dict(entries) => self.dict(entries)?,
            ExprKind::Index(object, index) => self.index(object, index)?,
            ExprKind::Comprehension(collection, element, clauses) => {
                let reads = self.frame().reads.len();
                let items = self.comprehension(element, clauses)?;
                // If two `for` clauses set one name, Python lets the inner one's last value leak
                // into the next round of the outer one. The translation does not model that.
                let shared = Changes::set_twice(clauses.iter().map(|clause| &clause.target));
                if self.frame().reads[reads..].iter().any(|slot| shared.contains(slot)) {
                    return self.refuse("a comprehension that uses one name for two of its loops");
                }
                PyValue::Seq(match collection {
                    Collection::List => items.as_kind(SeqKind::List),
                    Collection::Generator => items.as_kind(SeqKind::Iterator),
                    Collection::Set => self.set_of(&items)?,
                    Collection::Dict => return self.refuse("a dict comprehension"),
                })
            }
            ExprKind::Call(callee, positional, named) => {
                self.call_expression(callee, positional, named)?
            }
            ExprKind::Named(slot, expr) => self.name_value(*slot, expr)?,
            ExprKind::Attribute(_, name) => return self.refuse(format!("the attribute `{name}`")),
            ExprKind::Slice(..) => return self.refuse("a change to a slice"),
            ExprKind::Starred(_) => return self.refuse("this use of `*`"),
            ExprKind::Format(parts) => {
                let mut text = PyValue::Text("".into());
                for part in parts {
                    let part = self.evaluate(part)?;
                    if part.alternatives().iter().any(|one| one.1.codes().is_none()) {
                        return self.refuse("an f-string of anything but strings");
                    }
                    text = self.binary(BinaryOp::Add, &text, &part)?;
                }
                text
            }
            ExprKind::Unsupported(construct) => return self.refuse(construct),
        })
    }

    /// Translates `part`, which Python reaches only where `condition` holds. `None` if that is
    /// never.
    fn only_if<T>(
        &mut self,
        condition: Term,
        part: impl FnOnce(&mut Self) -> Translated<T>,
    ) -> Translated<Option<T>> {
        if condition.is_false() {
            return Ok(None);
        }
        (if condition.is_true() { part(self) } else { self.assuming(condition, part) }).map(Some)
    }

    pub(super) fn condition(&mut self, expr: &Expr) -> Translated<Term> {
        let value = match &expr.kind {
            ExprKind::And(operands) => self.short_circuit(operands, true, true)?,
            ExprKind::Or(operands) => self.short_circuit(operands, false, true)?,
            _ => self.inspect(expr)?,
        };
        self.truth(&value)
    }

    /// `and` or `or`. With `as_condition`, only the truth of the result matters.
    fn short_circuit(
        &mut self,
        operands: &[Expr],
        is_and: bool,
        as_condition: bool,
    ) -> Translated<PyValue> {
        let (first, rest) = operands.split_first().expect("Python gives at least two operands");
        let mut value = if as_condition {
            PyValue::Bool(self.condition(first)?)
        } else {
            self.evaluate(first)?
        };
        if rest.is_empty() {
            return Ok(value);
        }
        let truth = self.truth(&value)?;
        let goes_on = if is_and { truth } else { !truth };
        if let PyValue::Bool(_) = value {
            value = PyValue::Bool(Term::truth(!is_and));
        }
        let later =
            self.only_if(goes_on, |machine| machine.short_circuit(rest, is_and, as_condition))?;
        Ok(later.unwrap_or(PyValue::Never).or_else(goes_on, value))
    }

    /// Reads a variable of the function `levels` scopes further out. With `escapes`, the reader may
    /// keep a reference to the value, so a later change to it in place is refused.
    pub(super) fn read(&mut self, levels: usize, slot: Slot, escapes: bool) -> Translated<PyValue> {
        let mut place = self.frames.len() - 1;
        for _ in 0..levels {
            let outer = self.frames[place].outer;
            let found = self.frames.iter().position(|frame| Some(frame.number) == outer);
            place = self.need(found, "an inner function that outlives the call which made it")?;
        }
        let frame = &mut self.frames[place];
        frame.reads.push(slot);
        let variable = &mut frame.state.variables[slot];
        variable.is_owned &= !escapes;
        let value = variable.value.clone();
        self.split(&value, &mut |machine, value| match value {
            PyValue::Additions(_) => {
                machine.refuse("a list that is read by the loop that builds it")
            }
            other => Ok(other.clone()),
        })
    }

    fn name_value(&mut self, slot: Slot, expr: &Expr) -> Translated<PyValue> {
        // The translation evaluates an iterator earlier than Python does, and the index in `a[i] +=
        // x` twice. Either could then see the wrong value of a variable that `:=` sets.
        let frame = self.frame();
        if frame.reads[frame.earlier_reads..].contains(&slot) {
            return self.refuse("`:=` on a variable that its statement has read");
        }
        let value = self.evaluate(expr)?;
        let value = self.without_closure(value)?;
        let frame = self.frame();
        let is_set = !matches!(frame.state.variables[slot].value, PyValue::Unreadable(_));
        if is_set && frame.open_conditions + frame.open_loops > 0 {
            return self.refuse("`:=` on a variable that is already set");
        }
        frame.named.push(slot);
        self.bind(&Target::Local(slot), value.clone())?;
        Ok(value)
    }

    pub(super) fn constant(&mut self, constant: &Constant) -> Translated<PyValue> {
        let mut all = |kind, items: &[Constant]| {
            let items = items.iter().map(|item| self.constant(item));
            Ok(Seq::of(kind, items.collect::<Translated<Vec<_>>>()?))
        };
        Ok(match constant {
            Constant::None => PyValue::None,
            Constant::Bool(value) => PyValue::Bool(Term::truth(*value)),
            Constant::Int(value) => PyValue::Int(Term::int(*value)),
            Constant::Str(text) => PyValue::Text(text.as_str().into()),
            Constant::Ending(ending) => PyValue::Ending(*ending),
            Constant::Tuple(items) => PyValue::Seq(all(SeqKind::Tuple, items)?),
            Constant::List(items) => PyValue::Seq(all(SeqKind::List, items)?),
            Constant::Set(items) | Constant::FrozenSet(items) => {
                PyValue::Seq(Seq { is_ordered: false, ..all(SeqKind::Set, items)? })
            }
            Constant::Dict(pairs) => {
                let pairs = pairs
                    .iter()
                    .map(|(key, value)| Ok((self.constant(key)?, self.constant(value)?)));
                PyValue::Dict(Rc::new(pairs.collect::<Translated<_>>()?))
            }
            Constant::Range(from, to, step) => {
                let [from, to, step] = [from, to, step].map(|&x| Term::int(x.into()));
                PyValue::Seq(self.range(from, to, step))
            }
            other => {
                let is_float = matches!(other, Constant::Float(_));
                return self.refuse(if is_float { "a float" } else { "a constant of this type" });
            }
        })
    }

    pub(super) fn display(&mut self, items: &[Expr], kind: SeqKind) -> Translated<Seq> {
        let mut seq = Seq::of(kind, []);
        for item in items {
            seq = seq.followed_by(&match &item.kind {
                ExprKind::Starred(inner) => {
                    let value = self.inspect(inner)?;
                    self.elements(&value)?
                }
                _ => {
                    let value = self.evaluate(item)?;
                    Seq::of(kind, [self.storable(value)?])
                }
            });
        }
        Ok(seq)
    }

    fn dict(&mut self, entries: &[(Expr, Expr)]) -> Translated<PyValue> {
        let mut pairs: Vec<(PyValue, PyValue)> = Vec::new();
        for (key, value) in entries {
            let (key, value) = (self.evaluate(key)?, self.evaluate(value)?);
            self.hashable(&key)?;
            for (known, _) in &pairs {
                if !self.equal(known, &key)?.is_false() {
                    return self.refuse("a dict whose keys may repeat");
                }
            }
            pairs.push((key, self.storable(value)?));
        }
        Ok(PyValue::Dict(Rc::new(pairs)))
    }

    /// Refuses a value that holds a closure. Python gives each run of a comprehension its own
    /// variables, but here all runs share them, so a closure that outlived its run would read the
    /// wrong ones.
    fn without_closure(&self, value: PyValue) -> Translated<PyValue> {
        if value.holds_closure() {
            self.refuse("a lambda that is kept for later")
        } else {
            Ok(value)
        }
    }

    fn comprehension(&mut self, element: &Expr, clauses: &[Clause]) -> Translated<Seq> {
        let Some((clause, later)) = clauses.split_first() else {
            let value = self.evaluate(element)?;
            let value = self.without_closure(value)?;
            return Ok(Seq::of(SeqKind::List, [self.storable(value)?]));
        };
        let source = self.inspect(&clause.iterable)?;
        let elements = self.elements_for(&clause.target, &source)?;
        let before = self.frame().state.variables.clone();
        let items = self.flat_map(&elements, &mut |machine, item| {
            machine.bind(&clause.target, item.clone())?;
            machine.filtered(&clause.conditions, element, later)
        })?;
        // Restore the variables, since an inner function could otherwise see those of the
        // comprehension.
        for (variable, old) in self.frame().state.variables.iter_mut().zip(before) {
            variable.value = old.value;
        }
        Ok(items)
    }

    fn filtered(
        &mut self,
        conditions: &[Expr],
        element: &Expr,
        later: &[Clause],
    ) -> Translated<Seq> {
        let Some((test, rest)) = conditions.split_first() else {
            return self.comprehension(element, later);
        };
        let holds = self.condition(test)?;
        let once = Seq::of_places(SeqKind::List, [(holds, PyValue::None)]);
        self.flat_map(&once, &mut |machine, _| machine.filtered(rest, element, later))
    }

    pub(super) fn index(&mut self, object: &Expr, index: &Expr) -> Translated<PyValue> {
        let object = self.inspect(object)?;
        let ExprKind::Slice(from, to, step) = &index.kind else {
            let index = self.evaluate(index)?;
            return self.split(&object, &mut |machine, object| machine.subscript(object, &index));
        };
        let mut bound = |expr: &Option<Box<Expr>>| {
            let value = expr.as_ref().map(|expr| self.evaluate(expr)).transpose()?;
            value.filter(|value| *value != PyValue::None).map(|x| self.integer(&x)).transpose()
        };
        let (from, to, step) = (bound(from)?, bound(to)?, bound(step)?);
        let step = step.map_or(Some(1), Term::constant).filter(|&step| step != 0);
        let step = self.need(step, "a slice whose step is not a constant")?;
        self.split(&object, &mut |machine, object| match object {
            PyValue::Seq(seq)
                if matches!(seq.kind, SeqKind::Tuple | SeqKind::List | SeqKind::Range) =>
            {
                Ok(PyValue::Seq(machine.slice(seq, from, to, step)?))
            }
            other => match other.codes() {
                Some(codes) => Ok(PyValue::word(machine.slice(&codes, from, to, step)?)),
                None => machine.refuse(format!("a slice of {}", other.description())),
            },
        })
    }
}
