//! Expressions and conditions.

use super::builder::{Builder, Label};
use super::flow::has_star;
use crate::code::{NO_REG, Op, Reg, Regs, Test, Walk};
use crate::runtime::sets;
use crate::runtime::value::{PyValue, ValueKind};
use boyi_syntax::tree::{
    BinaryOp, Clause, Collection, CompareOp, Constant, Expr, ExprKind, UnaryOp,
};

/// A tuple or list literal with more items than this is filled one at a time, to spare registers.
const LONGEST_DISPLAY: usize = 16;
/// `x in (1, 2)` becomes a chain of comparisons, if there are at most this many.
const MOST_CHOICES: usize = 7;

/// The `k` of `p[k]`, where `p` is the first parameter and `k` a small constant.
pub(super) fn position_item(expression: &ExprKind) -> Option<u8> {
    let ExprKind::Index(object, index) = expression else { return None };
    match (&object.kind, &index.kind) {
        (ExprKind::Local(0), &ExprKind::Constant(Constant::Int(at @ 0..4))) => Some(at as u8),
        _ => None,
    }
}

impl<'a> Builder<'_, 'a> {
    /// A register with the value of `expression`. This may be a variable's own register, so the
    /// caller must not write to it.
    pub(super) fn value(&mut self, expression: &'a Expr) -> Reg {
        match expression.kind {
            ExprKind::Local(slot) => self.read(self.local(slot)),
            ExprKind::Outer(levels, slot) => self.read(self.outer(levels, slot)),
            _ => self.position_item(expression).unwrap_or_else(|| self.own_value(expression)),
        }
    }

    /// For an expression like `p[0]`, where `p` is the position in `moves`: returns the register
    /// that caches that item, and emits code that loads it on first use.
    fn position_item(&mut self, expression: &Expr) -> Option<Reg> {
        let at = position_item(&expression.kind)?;
        let &reg = self.position_items.get(usize::from(at))?;
        self.op(Op::IndexUnlessSet(reg, self.local(0).reg, at));
        Some(reg)
    }

    /// The value of `expression`, in a new register.
    pub(super) fn own_value(&mut self, expression: &'a Expr) -> Reg {
        let reg = self.temporary();
        self.value_into(reg, expression);
        reg
    }

    pub(super) fn values(&mut self, expressions: &'a [Expr]) -> Vec<Reg> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    /// Evaluates `expression` into `to`. That register is written last, so `x = x + 1` is safe.
    pub(super) fn value_into(&mut self, to: Reg, expression: &'a Expr) {
        self.scoped(|builder| {
            builder.line = expression.line;
            match builder.unit.constant(expression) {
                Some(constant) => builder.load(to, constant),
                None => builder.compute(to, expression),
            }
        });
    }

    fn compute(&mut self, to: Reg, expression: &'a Expr) {
        match &expression.kind {
            ExprKind::Local(_) | ExprKind::Outer(..) => {
                let reg = self.value(expression);
                self.copy(to, reg);
            }
            ExprKind::Closure(function) => self.closure(to, *function),
            ExprKind::Unary(UnaryOp::Not, _) | ExprKind::Compare(..) => {
                self.truth_into(to, |builder, no| builder.jump_if(expression, false, no));
            }
            ExprKind::Unary(op, operand) => {
                let operand = self.value(operand);
                self.op(Op::Unary(to, operand, *op));
            }
            ExprKind::Binary(op, left, right) => {
                let left = self.value(left);
                self.arithmetic(to, *op, left, right);
            }
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                let (result, end) = (self.temporary(), self.label());
                for (index, operand) in operands.iter().enumerate() {
                    if index > 0 {
                        self.op(Op::JumpIf(
                            result,
                            matches!(expression.kind, ExprKind::Or(_)),
                            end,
                        ));
                    }
                    self.value_into(result, operand);
                }
                self.mark(end);
                self.copy(to, result);
            }
            ExprKind::Conditional(test, yes, no) => {
                self.choose(test, [yes, no], &mut |builder, chosen| builder.value_into(to, chosen));
            }
            ExprKind::Tuple(items) => self.display(to, ValueKind::TUPLE, items),
            ExprKind::List(items) => self.display(to, ValueKind::LIST, items),
            ExprKind::Set(items) => {
                let list = self.temporary();
                self.display(list, ValueKind::LIST, items);
                self.native(to, "set", &[list]);
            }
            ExprKind::Dict(entries) => {
                let dict = self.temporary();
                self.native(dict, "dict", &[]);
                for (key, value) in entries {
                    self.scoped(|builder| {
                        let (key, value) = (builder.value(key), builder.value(value));
                        builder.op(Op::Store(dict, key, value));
                    });
                }
                self.copy(to, dict);
            }
            ExprKind::Index(object, index) => self.index(to, object, index),
            ExprKind::Comprehension(Collection::Generator, _, clauses) => {
                self.generator(to, expression, clauses);
            }
            ExprKind::Comprehension(collection, element, clauses) => {
                let list = self.comprehended(element, clauses);
                match collection {
                    Collection::Set => self.native(to, "set", &[list]),
                    Collection::Dict => self.native(to, "dict", &[list]),
                    _ => self.copy(to, list),
                }
            }
            ExprKind::Call(function, arguments, named) => self.call(to, function, arguments, named),
            ExprKind::Named(slot, value) => {
                let reg = self.own_value(value);
                self.write(self.local(*slot), reg);
                self.copy(to, reg);
            }
            ExprKind::Format(pieces) => {
                let (list, piece) = (self.new_list(), self.temporary());
                for expression in pieces {
                    self.value_into(piece, expression);
                    self.native(piece, "str", &[piece]);
                    self.op(Op::Append(list, piece));
                }
                self.op(Op::Build(piece, ValueKind::STR, Regs::of(&[])));
                self.native(to, ".join", &[piece, list]);
            }
            ExprKind::Attribute(object, name) => self.attribute(to, object, name),
            ExprKind::Builtin(name) => self.unsupported(&format!("`{name}`")),
            ExprKind::Unsupported(construct) => self.unsupported(construct),
            ExprKind::Starred(_) | ExprKind::Slice(..) => {
                self.unsupported("this use of `*` or `:`")
            }
            _ if self.is_memo(expression) => self.unsupported("this use of a global that changes"),
            ExprKind::Constant(_) | ExprKind::Global(_) | ExprKind::Function(_) => {
                self.unsupported("a constant with a letter beyond ASCII, or a float in a set");
            }
        }
    }

    /// Compiles `then` for each of the two values of a conditional expression.
    pub(super) fn choose(
        &mut self,
        test: &'a Expr,
        [yes, no]: [&'a Expr; 2],
        then: &mut dyn FnMut(&mut Self, &'a Expr),
    ) {
        let (otherwise, end) = (self.label(), self.label());
        self.jump_if(test, false, otherwise);
        self.scoped(|builder| then(builder, yes));
        self.op(Op::Jump(end));
        self.mark(otherwise);
        self.scoped(|builder| then(builder, no));
        self.mark(end);
    }

    /// Sets `to` to `False` if the code that `test` emits jumps to the given label, else to `True`.
    pub(super) fn truth_into(&mut self, to: Reg, test: impl FnOnce(&mut Self, Label)) {
        let (no, end) = (self.label(), self.label());
        test(self, no);
        self.load(to, PyValue::TRUE);
        self.op(Op::Jump(end));
        self.mark(no);
        self.load(to, PyValue::FALSE);
        self.mark(end);
    }

    fn small_constant(&mut self, expression: &Expr) -> Option<i32> {
        let constant = self.unit.constant(expression).filter(|constant| constant.is_int())?;
        i32::try_from(constant.0).ok().filter(|word| *word != i32::MIN)
    }

    pub(super) fn arithmetic(&mut self, to: Reg, op: BinaryOp, left: Reg, right: &'a Expr) {
        use BinaryOp::*;
        let is_power = |word: i32| word > 0 && word.count_ones() == 1;
        let op = match (op, self.small_constant(right)) {
            (Add, Some(word)) => Op::AddK(to, left, word),
            // `x - k` becomes `x + -k`, except for `k == 0`: `-0.0 - 0` is `-0.0`, but `-0.0 + 0`
            // is `0.0`.
            (Sub, Some(word)) if word != 0 => Op::AddK(to, left, -word),
            (Mult, Some(word)) => Op::MultK(to, left, word),
            (BitAnd, Some(word)) => Op::BitAndK(to, left, word),
            (FloorDiv, Some(word)) if is_power(word) => Op::Halve(to, left, word.ilog2() as u8 - 1),
            (Mod, Some(word)) if is_power(word) => Op::LowBits(to, left, word.ilog2() as u8 - 1),
            _ => {
                let right = self.value(right);
                let make = match op {
                    Add => Op::Add,
                    Sub => Op::Sub,
                    Mult => Op::Mult,
                    FloorDiv => Op::FloorDiv,
                    Mod => Op::Mod,
                    BitAnd => Op::BitAnd,
                    BitOr => Op::BitOr,
                    BitXor => Op::BitXor,
                    LShift => Op::LShift,
                    RShift => Op::RShift,
                    Div | Pow => return self.op(Op::Binary(to, left, right, op)),
                };
                make(to, left, right)
            }
        };
        self.op(op);
    }

    fn index(&mut self, to: Reg, object: &'a Expr, index: &'a Expr) {
        if self.is_memo(object) {
            let key = self.value(index);
            let entry = self.memo_entry(object, key);
            return self.memo_index(to, entry);
        }
        let object = self.value(object);
        let op = if let ExprKind::Slice(start, stop, step) = &index.kind {
            let ends =
                [start, stop, step].map(|end| end.as_ref().map_or(NO_REG, |x| self.value(x)));
            Op::Slice(to, object, ends)
        } else if let Some(word) = self.small_constant(index) {
            Op::IndexK(to, object, word)
        } else {
            Op::Index(to, object, self.value(index))
        };
        self.op(op);
    }

    pub(super) fn new_list(&mut self) -> Reg {
        let list = self.temporary();
        self.op(Op::Build(list, ValueKind::LIST, Regs::of(&[])));
        list
    }

    /// A tuple or a list of `items`, some of which may be starred.
    pub(super) fn display(&mut self, to: Reg, kind: ValueKind, items: &'a [Expr]) {
        if !has_star(items) && items.len() <= LONGEST_DISPLAY {
            let regs = self.values(items);
            let regs = self.regs(&regs);
            return self.op(Op::Build(to, kind, regs));
        }
        let list = self.new_list();
        for item in items {
            self.scoped(|builder| {
                if let ExprKind::Starred(source) = &item.kind {
                    let (items, unused) = (builder.stored_value(source), builder.temporary());
                    builder.native(unused, "<extend>", &[list, items]);
                } else {
                    let item = builder.value(item);
                    builder.op(Op::Append(list, item));
                }
            });
        }
        if kind == ValueKind::TUPLE {
            self.op(Op::Seal(list));
        }
        self.copy(to, list);
    }

    /// A new list with the elements of a comprehension.
    pub(super) fn comprehended(&mut self, element: &'a Expr, clauses: &'a [Clause]) -> Reg {
        let list = self.new_list();
        self.comprehension(element, clauses, Walk::Filling(list), &mut |builder| {
            let item = builder.value(element);
            builder.op(Op::Append(list, item));
        });
        list
    }

    /// Jumps to `label` if the truth of `test` is `wanted`.
    pub(super) fn jump_if(&mut self, test: &'a Expr, wanted: bool, label: Label) {
        self.scoped(|builder| {
            builder.line = test.line;
            match &test.kind {
                ExprKind::Unary(UnaryOp::Not, operand) => builder.jump_if(operand, !wanted, label),
                ExprKind::And(operands) | ExprKind::Or(operands) => {
                    // The truth value that short-circuits: true for `or`, false for `and`.
                    let decisive = matches!(test.kind, ExprKind::Or(_));
                    let end = builder.label();
                    for (index, operand) in operands.iter().enumerate() {
                        if index + 1 == operands.len() || decisive == wanted {
                            builder.jump_if(operand, wanted, label);
                        } else {
                            builder.jump_if(operand, decisive, end);
                        }
                    }
                    builder.mark(end);
                }
                ExprKind::Compare(first, rest) => builder.comparisons(first, rest, wanted, label),
                _ => {
                    let reg = builder.value(test);
                    builder.op(Op::JumpIf(reg, wanted, label));
                }
            }
        });
    }

    fn comparisons(
        &mut self,
        first: &'a Expr,
        rest: &'a [(CompareOp, Expr)],
        wanted: bool,
        label: Label,
    ) {
        use CompareOp::*;
        if let [(op @ (Eq | NotEq), other)] = rest
            && let ExprKind::Index(object, index) = &first.kind
            && let ExprKind::Slice(Some(start), Some(stop), None) = &index.kind
            && let Some(other) = self.unit.constant(other)
        {
            let slice = [object, start, stop].map(|part| self.value(part));
            let other = self.loaded(other);
            return self.op(Op::BranchSlice(slice, other, wanted == (*op == Eq), label));
        }
        if let [(op @ (In | NotIn), memo)] = rest
            && self.is_memo(memo)
        {
            let (key, has_key) = (self.value(first), self.temporary());
            let entry = self.memo_entry(memo, key);
            self.memo_contains(has_key, entry);
            return self.op(Op::JumpIf(has_key, wanted == (*op == In), label));
        }
        if let [(op @ (In | NotIn), choices)] = rest
            && let Some(words) = self.few_constants(choices)
        {
            return self.jump_if_among(first, &words, wanted == (*op == In), label);
        }
        let (mut left, end) = (self.value(first), self.label());
        for (index, (op, right)) in rest.iter().enumerate() {
            let is_last = index + 1 == rest.len();
            let (test, to) = match is_last {
                true => (Test::new(*op, wanted), label),
                false => (Test::new(*op, false), if wanted { end } else { label }),
            };
            let constant = self.unit.constant(right).and_then(|value| i16::try_from(value.0).ok());
            match (op, constant.filter(|_| is_last)) {
                (In | NotIn | Is | IsNot, _) => {
                    let is_container = is_last && matches!(op, In | NotIn);
                    let right =
                        if is_container { self.only_read(right, true) } else { self.value(right) };
                    self.op(Op::BranchOther(left, right, test, to));
                    left = right;
                }
                (_, Some(word)) => self.op(Op::BranchK(left, test, word, to)),
                (_, None) => {
                    let right = self.value(right);
                    self.op(Op::Branch(left, right, test, to));
                    left = right;
                }
            }
        }
        self.mark(end);
    }

    /// The raw values of a short tuple or list of small integers that is written out.
    fn few_constants(&mut self, expression: &Expr) -> Option<Vec<i16>> {
        let (ExprKind::Tuple(items) | ExprKind::List(items)) = &expression.kind else {
            return None;
        };
        (items.len() <= MOST_CHOICES).then_some(())?;
        items.iter().map(|item| self.small_constant(item)?.try_into().ok()).collect()
    }

    /// Compiles `x in (a, b)` as `x == a or x == b`, which machine code runs without a call.
    fn jump_if_among(&mut self, x: &'a Expr, words: &[i16], wanted: bool, label: Label) {
        let (x, end) = (self.value(x), self.label());
        let found = if wanted { label } else { end };
        for &word in words {
            self.op(Op::BranchK(x, Test::new(CompareOp::Eq, true), word, found));
        }
        if !wanted {
            self.op(Op::Jump(label));
        }
        self.mark(end);
    }

    /// The value of an expression that is only searched or looped over. A literal such as `[1, 2]`
    /// can then be one shared constant.
    pub(super) fn only_read(&mut self, expression: &'a Expr, is_searched: bool) -> Reg {
        let constant = match &expression.kind {
            ExprKind::List(items) => self.unit.constant_tuple(items),
            ExprKind::Set(items) if is_searched => {
                self.unit.constant_tuple(items).and_then(|items| {
                    sets::make(&mut self.unit.heap, ValueKind::FROZEN_SET, items).ok()
                })
            }
            _ => None,
        };
        match constant {
            Some(constant) => self.loaded(constant),
            None => self.value(expression),
        }
    }
}
