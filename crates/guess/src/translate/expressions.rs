//! Python's expressions as terms.

use boyi_syntax::tree::{
    BinaryOp, Clause, Collection, CompareOp, Constant, Expr, ExprKind, UnaryOp,
};
use boyi_term::{Node, Operator, Sort, Term, Written};

use super::{Binding, OpenFunction, Translated, refused};

pub(super) fn applied(operator: Operator, operands: &[Written], line: u32) -> Translated<Written> {
    match operator.sort(&Vec::from_iter(operands.iter().map(|operand| operand.sort()))) {
        Some(_) => Ok(Written::apply(operator, operands)),
        None => refused("an operation on values of these kinds", line),
    }
}

/// `value` converted to the type `sort`, where Python would allow that use: a truth value as an
/// integer, a letter as a string, or `[]` as any sequence.
pub(super) fn converted(value: Written, sort: Sort) -> Option<Written> {
    match (value.sort(), sort) {
        (own, _) if own == sort => Some(value),
        (Sort::TRUTH, Sort::INTEGER) => Some(value.if_else(1, 0)),
        (Sort::LETTER, Sort::WORD) => Some(Written::list([value])),
        _ => (value == Written::empty(Sort::LIST) && sort.is_sequence())
            .then(|| Written::empty(sort)),
    }
}

/// `a` and `b` with the same type, if one can be converted to the type of the other.
fn alike(a: Written, b: Written) -> [Written; 2] {
    [converted(a, b.sort()).unwrap_or(a), converted(b, a.sort()).unwrap_or(b)]
}

pub(super) fn truth(value: Written, line: u32) -> Translated<Written> {
    match value.sort() {
        Sort::TRUTH => Ok(value),
        Sort::INTEGER => Ok(value.differs(0)),
        _ => Ok(applied(Operator::Length, &[value], line)?.above(0)),
    }
}

pub(super) fn list_of(items: Vec<Written>, line: u32) -> Translated<Written> {
    let sort = items
        .iter()
        .map(|item| item.sort())
        .find(|&sort| sort != Sort::TRUTH && sort != Sort::LETTER);
    let sort = sort.or(items.first().map(|item| item.sort())).unwrap_or(Sort::INTEGER);
    match items.into_iter().map(|item| converted(item, sort)).collect::<Option<Vec<_>>>() {
        Some(items) if sort.depth < 2 => Ok(Written::list(items)),
        _ => refused("a list of several kinds", line),
    }
}

/// Whether `number` can be seen never to be negative, given that `counters` never are.
pub(super) fn is_natural(number: Term, counters: &[Written]) -> bool {
    use Operator::{Abs, Add, BitAnd, Divide, Length, Multiply, Remainder, ShiftRight};
    let is = |&operand: &Term| is_natural(operand, counters);
    match number.node() {
        Node::Apply(Abs | Length, _) => true,
        Node::Apply(Add | Multiply | Divide | ShiftRight, operands) => operands.iter().all(is),
        Node::Apply(BitAnd, operands) => operands.iter().any(is),
        Node::Apply(Remainder, operands) => is(&operands[1]),
        _ => Written(number).constant() >= Some(0) || counters.contains(&Written(number)),
    }
}

/// `list[index]`, where a negative index counts from the end.
pub(super) fn item(
    list: Written,
    index: Written,
    is_read: bool,
    counters: &[Written],
    line: u32,
) -> Translated<Written> {
    let length = applied(Operator::Length, &[list], line)?;
    match index.constant() {
        Some(back @ ..0) if is_read => Ok(list.back(-back)),
        Some(back @ ..0) => Ok(list.at(length - -back)),
        _ if index.sort() == Sort::INTEGER && !is_natural(*index, counters) => {
            Ok(list.at(index % length))
        }
        _ => {
            applied(Operator::Item, &[list, converted(index, Sort::INTEGER).unwrap_or(index)], line)
        }
    }
}

pub(super) fn binary(operator: BinaryOp, a: Written, b: Written, line: u32) -> Translated<Written> {
    let is_text = |x: Written| x.sort() == Sort::LETTER;
    let as_sequence = |x: Written| if is_text(x) { Written::list([x]) } else { x };
    let (a, b) = (as_sequence(a), as_sequence(b));
    let are_truths = a.is_condition() && b.is_condition();
    let own = match operator {
        BinaryOp::Add if a.sort().is_sequence() => {
            return applied(Operator::Concat, &alike(a, b), line);
        }
        // Only a flat list may be repeated. In Python `[row] * n` holds the same row n times, while
        // C++ would copy it.
        BinaryOp::Mult if a.sort().depth == 1 => Operator::Repeat,
        BinaryOp::Add => Operator::Add,
        BinaryOp::Sub => Operator::Subtract,
        BinaryOp::Mult => Operator::Multiply,
        BinaryOp::FloorDiv => Operator::Divide,
        BinaryOp::Mod => Operator::Remainder,
        BinaryOp::Pow => Operator::Power,
        BinaryOp::LShift => Operator::ShiftLeft,
        BinaryOp::RShift => Operator::ShiftRight,
        BinaryOp::BitAnd if are_truths => Operator::And,
        BinaryOp::BitOr if are_truths => Operator::Or,
        BinaryOp::BitXor if are_truths => Operator::Unequal,
        BinaryOp::BitAnd => Operator::BitAnd,
        BinaryOp::BitOr => Operator::BitOr,
        BinaryOp::BitXor => Operator::BitXor,
        BinaryOp::Div => return refused("`/`, which gives a float,", line),
    };
    applied(own, &[a, b], line)
}

fn comparison(operator: CompareOp, a: Written, b: Written, line: u32) -> Translated<Written> {
    let own = match operator {
        CompareOp::In | CompareOp::NotIn => {
            let list = if b.sort() == Sort::LETTER { Written::list([b]) } else { b };
            let is_in = applied(Operator::Among, &[a, list], line)?;
            return Ok(if operator == CompareOp::In { is_in } else { !is_in });
        }
        _ if (a.sort() == Sort::LETTER) != (b.sort() == Sort::LETTER)
            && a.sort().depth == b.sort().depth =>
        {
            return refused("a comparison of a letter with a number", line);
        }
        CompareOp::Eq => Operator::Equal,
        CompareOp::NotEq => Operator::Unequal,
        CompareOp::Lt => Operator::Below,
        CompareOp::LtE => Operator::AtMost,
        CompareOp::Gt => Operator::Above,
        CompareOp::GtE => Operator::AtLeast,
        CompareOp::Is | CompareOp::IsNot => return refused("`is`", line),
    };
    applied(
        own,
        &if a.sort().is_sequence() || b.sort().is_sequence() { alike(a, b) } else { [a, b] },
        line,
    )
}

fn constant(value: &Constant, line: u32) -> Translated<Written> {
    match value {
        Constant::Bool(truth) => Ok(Written::truth(*truth)),
        Constant::Int(x) => Ok(Written::int(*x)),
        Constant::Str(text) if text.is_ascii() && text.len() == 1 => {
            Ok(Written::letter(text.as_bytes()[0]))
        }
        Constant::Str(text) if text.is_ascii() => Ok(Written::word(text)),
        Constant::Tuple(items) | Constant::List(items) => {
            list_of(items.iter().map(|item| constant(item, line)).collect::<Translated<_>>()?, line)
        }
        _ => refused("a constant that is no integer, string or list", line),
    }
}

impl OpenFunction<'_, '_> {
    pub(super) fn condition(&mut self, expr: &Expr) -> Translated<Written> {
        match &expr.kind {
            ExprKind::And(parts) | ExprKind::Or(parts) => self.joined(expr, parts, Self::condition),
            _ => truth(self.value(expr)?, expr.line),
        }
    }

    fn joined(
        &mut self,
        whole: &Expr,
        parts: &[Expr],
        part: fn(&mut Self, &Expr) -> Translated<Written>,
    ) -> Translated<Written> {
        let operator =
            if matches!(whole.kind, ExprKind::And(_)) { Operator::And } else { Operator::Or };
        let first = part(self, &parts[0])?;
        parts[1..]
            .iter()
            .try_fold(first, |all, next| applied(operator, &[all, part(self, next)?], whole.line))
    }

    pub(super) fn value(&mut self, expr: &Expr) -> Translated<Written> {
        let line = expr.line;
        match &expr.kind {
            ExprKind::Constant(value) => constant(value, line),
            ExprKind::Global(id) => constant(&self.translator.program.globals[*id].value, line),
            ExprKind::Local(slot) if let Some(Binding::Variable(own)) = self.own.get(slot) => {
                Ok(*own)
            }
            ExprKind::Outer(1, slot)
                if let Some(&Binding::Variable(outer)) = self.outer.get(slot) =>
            {
                self.capture(outer);
                Ok(outer)
            }
            ExprKind::Unary(UnaryOp::Not, x) => Ok(self.condition(x)?.negated()),
            ExprKind::Unary(UnaryOp::USub, x) => {
                let x = self.value(x)?;
                x.constant()
                    .map_or_else(|| applied(Operator::Negate, &[x], line), |x| Ok(Written::int(-x)))
            }
            ExprKind::Binary(operator, a, b) => {
                binary(*operator, self.value(a)?, self.value(b)?, line)
            }
            ExprKind::Compare(first, rest) => {
                let (mut left, mut all) = (self.value(first)?, Vec::new());
                for (operator, next) in rest {
                    let is_membership = matches!(operator, CompareOp::In | CompareOp::NotIn);
                    let right = if is_membership { self.members(next)? } else { self.value(next)? };
                    all.push(comparison(
                        *operator,
                        std::mem::replace(&mut left, right),
                        right,
                        line,
                    )?);
                }
                Ok(all.into_iter().reduce(|a, b| a & b).unwrap_or(Written::truth(true)))
            }
            ExprKind::And(parts) | ExprKind::Or(parts) => self.joined(expr, parts, Self::value),
            ExprKind::Conditional(condition, then, otherwise) => {
                let (condition, [then, otherwise]) =
                    (self.condition(condition)?, alike(self.value(then)?, self.value(otherwise)?));
                applied(Operator::Choose, &[condition, then, otherwise], line)
            }
            ExprKind::Tuple(items) | ExprKind::List(items) => list_of(self.values(items)?, line),
            ExprKind::Index(list, index) => {
                let list = self.value(list)?;
                match &index.kind {
                    ExprKind::Slice(from, to, step) => {
                        self.slice(list, [from, to, step].map(Option::as_deref), line)
                    }
                    _ => item(list, self.value(index)?, true, &self.counters, line),
                }
            }
            ExprKind::Comprehension(Collection::List | Collection::Generator, element, clauses) => {
                self.comprehension(element, clauses)
            }
            ExprKind::Call(function, arguments, named) => self.call(function, arguments, named),
            ExprKind::Unsupported(construct) => refused(construct, line),
            _ => refused("this expression", line),
        }
    }

    pub(super) fn values(&mut self, items: &[Expr]) -> Translated<Vec<Written>> {
        items.iter().map(|item| self.value(item)).collect()
    }

    pub(super) fn capture(&mut self, outer: Written) {
        if !self.captured.contains(&outer) {
            self.captured.push(outer);
        }
    }

    fn slice(
        &mut self,
        list: Written,
        bounds: [Option<&Expr>; 3],
        line: u32,
    ) -> Translated<Written> {
        let mut translated = [None; 3];
        for (own, bound) in translated.iter_mut().zip(bounds) {
            *own = bound.map(|bound| self.value(bound)).transpose()?;
        }
        let [from, to, step] = translated;
        let length = applied(Operator::Length, &[list], line)?;
        let (mut result, stride) = (list, step.map_or(Some(1), |step| step.constant()));
        match (stride, from, to) {
            (Some(1..), ..) => {
                result =
                    to.map_or(Ok(result), |to| applied(Operator::Take, &[result, to], line))?;
                if let Some(from) = from {
                    // The end is cut off first, so a negative start would count from the new end
                    // and not the old.
                    let is_plain =
                        to.is_none() || from.constant() >= Some(0) || from.sort() != Sort::INTEGER;
                    let start = if is_plain {
                        from
                    } else {
                        from.below(0).if_else((length + from).greatest(0), from)
                    };
                    result = applied(Operator::Skip, &[result, start], line)?;
                }
            }
            (Some(..=-1), None, None) => result = result.reversed(),
            (Some(..=-1), Some(from), None) if let Some(back @ ..0) = from.constant() => {
                result = result.reversed().skip(-back - 1)
            }
            _ => return refused("this slice", line),
        }
        Ok(stride
            .filter(|stride| stride.abs() > 1)
            .map_or(result, |stride| result.every(stride.abs())))
    }

    fn comprehension(&mut self, element: &Expr, clauses: &[Clause]) -> Translated<Written> {
        let Some((clause, inner)) = clauses.split_first() else { return self.value(element) };
        let items = self.iterable(&clause.iterable)?;
        let (variables, (conditions, body)) =
            self.looping(&clause.target, items, element.line, |frame| {
                let conditions: Vec<Written> = clause
                    .conditions
                    .iter()
                    .map(|one| frame.condition(one))
                    .collect::<Translated<_>>()?;
                Ok((conditions, frame.comprehension(element, inner)?))
            })?;
        if body.sort().depth > 1 {
            return refused("lists that are nested three deep", element.line);
        }
        let condition = conditions.into_iter().reduce(|a, b| a & b).unwrap_or(Written::truth(true));
        let each = items.each_if(&variables, condition, body);
        if inner.is_empty() { Ok(each) } else { applied(Operator::Flatten, &[each], element.line) }
    }
}
