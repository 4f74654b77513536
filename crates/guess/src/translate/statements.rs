//! Translates Python's statements into the instructions of a `boyi_term` subroutine.

use boyi_syntax::tree::{BinaryOp, Constant, Expr, ExprKind, Slot, Stmt, StmtKind, Target};
use boyi_syntax::walk::Part;
use boyi_term::{Body, Node, Operator, Sort, Written};

use super::expressions::{applied, binary, converted, is_natural, item};
use super::{Binding, OpenFunction, Translated, refused, variable};
use crate::layout::label_at;

pub(super) const WRONG_RESULT: &str = "a function that returns values of several kinds";

/// Whether no way through `statements` reaches their end.
fn always_returns(statements: &[Stmt]) -> bool {
    statements.iter().any(|statement| match &statement.kind {
        StmtKind::Return(_) => true,
        StmtKind::If(_, then, otherwise) => always_returns(then) && always_returns(otherwise),
        StmtKind::While(condition, ..) => {
            matches!(condition.kind, ExprKind::Constant(Constant::Bool(true)))
        }
        _ => false,
    })
}

fn placeholder(sort: Sort) -> Written {
    match sort {
        Sort::INTEGER => Written::int(0),
        Sort::TRUTH => Written::truth(false),
        Sort::LETTER => Written::letter(b' '),
        _ => Written::empty(sort),
    }
}

/// The variable that an assignment target lies in: `a` for `a[i][j]`.
fn root(place: Written) -> Written {
    match place.node() {
        Node::Apply(Operator::Item, operands) => root(Written(operands[0])),
        _ => place,
    }
}

impl OpenFunction<'_, '_> {
    pub(super) fn function_body(&mut self, body: &mut Body) -> Translated<()> {
        let function = &self.translator.program.functions[self.id];
        for (slot, sort) in self.hoisted.clone() {
            self.declare(slot, placeholder(sort), body);
        }
        self.block(&function.body, body)?;
        if self.edited.iter().any(|list| self.shared.contains(list)) {
            return refused("a change to a list that has another name too", function.line);
        } else if !always_returns(&function.body) {
            // C++ needs a final `return`. Python would give `None` here, which is never a right
            // answer, so any value will do.
            body.give(placeholder(self.this.result()));
        }
        Ok(())
    }

    pub(super) fn variable(&self, slot: Slot, sort: Sort) -> Written {
        variable(&self.translator.program.functions[self.id].locals[slot], sort, &self.outer)
    }

    fn declare(&mut self, slot: Slot, value: Written, body: &mut Body) {
        let own = self.variable(slot, value.sort());
        let name = own.as_variable().map_or("", |variable| &variable.name);
        self.own.insert(slot, Binding::Variable(body.local(name, value)));
    }

    fn block(&mut self, statements: &[Stmt], body: &mut Body) -> Translated<()> {
        statements.iter().try_for_each(|statement| self.statement(statement, body))
    }

    /// The block of a branch or a loop, as a body of its own.
    fn inner_block(&mut self, statements: &[Stmt]) -> Translated<Body> {
        let mut inner = Body::default();
        self.depth += 1;
        self.block(statements, &mut inner)?;
        self.depth -= 1;
        Ok(inner)
    }

    fn statement(&mut self, statement: &Stmt, body: &mut Body) -> Translated<()> {
        let line = statement.line;
        match &statement.kind {
            StmtKind::Assign(targets, value) if targets.len() == 1 => {
                self.assignment(&targets[0], value, body)?
            }
            StmtKind::Update(target, operator, value) => {
                self.update(target, *operator, value, body)?
            }
            StmtKind::If(condition, then, otherwise) => {
                let condition = self.condition(condition)?;
                let (then, otherwise) = (self.inner_block(then)?, self.inner_block(otherwise)?);
                body.either(condition, |block| *block = then, |block| *block = otherwise);
            }
            StmtKind::While(condition, inner, otherwise) if otherwise.is_empty() => {
                let (condition, inner) = (self.condition(condition)?, self.inner_block(inner)?);
                body.repeat_while(condition, |block| *block = inner);
            }
            StmtKind::For(target, items, inner, otherwise) if otherwise.is_empty() => {
                let items = self.iterable(items)?;
                let (variables, inner) =
                    self.looping(target, items, line, |frame| frame.inner_block(inner))?;
                body.for_each(&variables, items, |block| *block = inner);
            }
            StmtKind::Return(value) => {
                let value = if self.is_guess { self.labels(value)? } else { self.value(value)? };
                body.give(
                    converted(value, self.this.result())
                        .map_or_else(|| refused(WRONG_RESULT, line), Ok)?,
                );
            }
            StmtKind::Expr(call) => self.change_in_place(call, body)?,
            StmtKind::Assert(_) => {}
            StmtKind::Unsupported(construct) => return refused(construct, line),
            StmtKind::Break | StmtKind::Continue => return refused("`break` or `continue`", line),
            _ => return refused("this statement", line),
        }
        Ok(())
    }

    /// The value that `guess` returns, with each of the judge's words replaced by its number.
    fn labels(&mut self, value: &Expr) -> Translated<Written> {
        match &value.kind {
            ExprKind::Constant(Constant::Str(word)) => {
                let (words, is_closed) =
                    (&mut self.translator.words, self.translator.has_own_words);
                if !is_closed && !words.contains(word) {
                    words.push(word.clone());
                }
                let label = words.iter().position(|own| own == word).and_then(label_at);
                label.map_or_else(
                    || refused(format!("the output {word:?}"), value.line),
                    |label| Ok(label.into()),
                )
            }
            ExprKind::Conditional(condition, then, otherwise) => {
                let operands =
                    [self.condition(condition)?, self.labels(then)?, self.labels(otherwise)?];
                applied(Operator::Choose, &operands, value.line)
            }
            _ => match (self.value(value)?, self.translator.words.is_empty()) {
                (truth, false) if truth.is_condition() && self.translator.has_own_words => {
                    Ok(truth)
                }
                (numbers, true) if matches!(numbers.sort(), Sort::INTEGER | Sort::LIST) => {
                    Ok(numbers)
                }
                _ => refused("this kind of output", value.line),
            },
        }
    }

    fn assignment(&mut self, target: &Target, value: &Expr, body: &mut Body) -> Translated<()> {
        let line = value.line;
        match (target, &value.kind) {
            (Target::Local(slot), ExprKind::Closure(id))
                if self.depth == 0 && self.outer.is_empty() =>
            {
                self.own.insert(*slot, Binding::Inner(*id));
                Ok(())
            }
            (Target::Unpack(targets), ExprKind::Tuple(items) | ExprKind::List(items))
                if targets.len() == items.len() =>
            {
                let values: Vec<Written> =
                    items.iter().map(|item| self.value(item)).collect::<Translated<_>>()?;
                // In `a, b = b, a + b` every value is computed before any is stored.
                let is_new = |target: &Target| matches!(target, Target::Local(slot) if !self.own.contains_key(slot));
                let are_new = targets.iter().all(is_new);
                let kept = |(nth, &value): (usize, &Written)| {
                    if are_new || value.symbols().is_empty() {
                        value
                    } else {
                        body.local(&format!("next{line}x{nth}"), value)
                    }
                };
                let kept = Vec::from_iter(values.iter().enumerate().map(kept));
                self.shared.extend(
                    values.into_iter().filter(|value| value.sort().is_sequence()).map(root),
                );
                targets
                    .iter()
                    .zip(kept)
                    .try_for_each(|(target, value)| self.store(target, value, line, body))
            }
            (Target::Unpack(targets), _) => {
                let whole = self.value(value)?;
                let whole = body.local(&format!("items{line}"), whole);
                for (nth, target) in targets.iter().enumerate() {
                    let own = applied(Operator::Item, &[whole, Written::int(nth as i128)], line)?;
                    self.store(target, own, line, body)?;
                }
                Ok(())
            }
            _ => {
                let value = self.value(value)?;
                self.store(target, value, line, body)
            }
        }
    }

    /// The variable or the item that `target` names, if it exists already.
    fn place(&mut self, target: &Target, line: u32) -> Translated<Option<Written>> {
        match target {
            Target::Local(slot) => Ok(match self.own.get(slot) {
                Some(Binding::Variable(variable)) => Some(*variable),
                _ => None,
            }),
            Target::Index(list, index) => {
                let list = self.value(list)?;
                let (index, whole) = (self.value(index)?, root(list));
                self.edit(whole, line)?;
                item(list, index, false, &self.counters, line).map(Some)
            }
            _ => refused("this assignment", line),
        }
    }

    fn edit(&mut self, list: Written, line: u32) -> Translated<()> {
        let is_own = self
            .own
            .values()
            .any(|own| matches!(own, Binding::Variable(variable) if *variable == list));
        self.edited.push(list);
        if is_own { Ok(()) } else { refused("a change to a list from outside the function", line) }
    }

    fn store(
        &mut self,
        target: &Target,
        value: Written,
        line: u32,
        body: &mut Body,
    ) -> Translated<()> {
        let place = match (self.place(target, line)?, target) {
            (Some(place), _) => {
                let value = converted(value, place.sort());
                body.assign(
                    place,
                    value.map_or_else(|| refused("a variable that changes its kind", line), Ok)?,
                );
                root(place)
            }
            (None, &Target::Local(slot)) => {
                if self.depth > 0 {
                    self.hoisted.insert(slot, value.sort());
                }
                self.declare(slot, value, body);
                self.variable(slot, value.sort())
            }
            (None, _) => return refused("this assignment", line),
        };
        if value.sort().is_sequence() && root(value).as_variable().is_some() {
            self.shared.extend([place, root(value)]);
        }
        Ok(())
    }

    fn update(
        &mut self,
        target: &Target,
        operator: BinaryOp,
        value: &Expr,
        body: &mut Body,
    ) -> Translated<()> {
        let Some(place) = self.place(target, value.line)? else {
            return refused("this assignment", value.line);
        };
        if place.sort().is_sequence() && place.sort() != Sort::WORD {
            self.edit(root(place), value.line)?;
        }
        let result = binary(operator, place, self.value(value)?, value.line)?;
        self.store(target, result, value.line, body)
    }

    /// Translates a call that changes a list in place, such as `list.append(x)` or `list.sort()`.
    fn change_in_place(&mut self, call: &Expr, body: &mut Body) -> Translated<()> {
        let line = call.line;
        let ExprKind::Call(function, arguments, named) = &call.kind else {
            return refused("this statement", line);
        };
        let ExprKind::Attribute(object, method) = &function.kind else {
            return refused("this statement", line);
        };
        let list = self.value(object)?;
        let Some(item) = list.sort().item().filter(|_| named.is_empty()) else {
            return refused("this call", line);
        };
        self.edit(root(list), line)?;
        match (&method[..], &arguments[..]) {
            ("append", [x]) => {
                let x = self.value(x)?;
                self.shared.extend(x.sort().is_sequence().then(|| root(x)));
                body.push(
                    list,
                    converted(x, item)
                        .map_or_else(|| refused("a list of several kinds", line), Ok)?,
                );
            }
            ("pop", []) => body.assign(list, list.take(-1)),
            ("sort", []) => body.assign(list, list.sorted()),
            ("reverse", []) => body.assign(list, list.reversed()),
            _ => return refused(format!("the method `{method}`"), line),
        }
        Ok(())
    }

    /// Whether an assignment anywhere in the function changes this variable.
    fn is_assigned(&self, slot: Slot) -> bool {
        let body = &self.translator.program.functions[self.id].body;
        let binds = |target| Part::Target(target).bound().any(|bound| bound == slot);
        Part::Block(body).statements().any(|statement| match statement {
            StmtKind::Assign(targets, _) => targets.iter().any(binds),
            StmtKind::Update(target, ..) => binds(target),
            _ => false,
        })
    }

    /// Binds `target` to the variables of a loop over `items`, and calls `inside` while they are in
    /// scope. Returns those variables and the result of `inside`.
    pub(super) fn looping<T>(
        &mut self,
        target: &Target,
        items: Written,
        line: u32,
        inside: impl FnOnce(&mut Self) -> Translated<T>,
    ) -> Translated<(Vec<Written>, T)> {
        let item = |list: boyi_term::Term| list.sort().item();
        let (targets, sorts) = match (target, items.node()) {
            (Target::Unpack(both), Node::Apply(Operator::Zip, lists)) => {
                (&both[..], vec![item(lists[0]), item(lists[1])])
            }
            (Target::Unpack(both), Node::Apply(Operator::Enumerate, lists)) => {
                (&both[..], vec![Some(Sort::INTEGER), item(lists[0])])
            }
            (Target::Unpack(columns), _) if columns.len() > 1 => {
                (&columns[..], vec![item(*items).and_then(Sort::item); columns.len()])
            }
            (_, Node::Apply(Operator::Zip | Operator::Enumerate, _)) => {
                return refused("pairs that are not unpacked", line);
            }
            _ => (std::slice::from_ref(target), vec![item(*items)]),
        };
        let mut slots = Vec::new();
        for (nth, target) in targets.iter().enumerate() {
            match (target, sorts.get(nth).filter(|_| sorts.len() == targets.len())) {
                (&Target::Local(slot), Some(&Some(sort))) if !self.own.contains_key(&slot) => {
                    slots.push((slot, self.variable(slot, sort)))
                }
                _ => return refused("this loop", line),
            }
        }
        self.own.extend(slots.iter().map(|&(slot, variable)| (slot, Binding::Variable(variable))));
        self.shared.extend(slots.iter().map(|pair| pair.1));
        let (outer_counters, (slot, first)) = (self.counters.clone(), slots[0]);
        let counts_up = match items.node() {
            Node::Apply(Operator::Range, ends) => is_natural(ends[0], &self.counters),
            node => matches!(node, Node::Apply(Operator::Enumerate, _)),
        };
        // This loop's variables hide any counter of the same name.
        self.counters.retain(|counter| slots.iter().all(|(_, own)| own != counter));
        self.counters.extend((counts_up && !self.is_assigned(slot)).then_some(first));
        let result = inside(self)?;
        self.counters = outer_counters;
        self.own.retain(|own, _| slots.iter().all(|(slot, _)| slot != own));
        Ok((slots.into_iter().map(|pair| pair.1).collect(), result))
    }
}
