//! Collects the items of an iterator, for the builtins and methods that cannot run one.

use boyi_syntax::tree::{Builtin, Collection, Expr, ExprKind};

use super::builder::Builder;
use crate::code::{Op, Reg, Regs, Walk};
use crate::runtime::value::ValueKind;

impl<'a> Builder<'_, 'a> {
    /// Compiles a comprehension, a `zip` or the like into a new list that nothing else refers to.
    /// If `source` may be an object that already exists, it emits nothing and returns `None`.
    pub(super) fn listed(&mut self, source: &'a Expr) -> Option<Reg> {
        if !is_lazy(source) {
            return super::flow::is_new_list(source).then(|| self.own_value(source));
        }
        let list = self.new_list();
        self.each(source, Walk::Filling(list), &mut |builder, element| {
            let item = builder.element(element);
            builder.op(Op::Append(list, item));
        });
        Some(list)
    }

    /// The value of `source`. An iterator is collected into a list, since the builtins that are
    /// written in Rust cannot run one.
    pub(super) fn stored_value(&mut self, source: &'a Expr) -> Reg {
        self.listed(source).unwrap_or_else(|| {
            let object = self.value(source);
            if may_be_iterator(source) { self.stored(object) } else { object }
        })
    }

    /// Compiles a call such as `x.extend(source)`. `change` adds a collection of items to `x`. An
    /// iterator is fed in one item at a time, since it may be reading `x` itself.
    pub(super) fn feed(&mut self, source: &'a Expr, change: &mut dyn FnMut(&mut Self, Reg)) {
        let mut with = |builder: &mut Self, items: &[Reg]| {
            let list = builder.temporary();
            builder.op(Op::Build(list, ValueKind::LIST, Regs::of(items)));
            change(builder, list);
        };
        if is_lazy(source) {
            with(self, &[]);
            return self.each(source, Walk::InOrder, &mut |builder, element| {
                let item = builder.element(element);
                with(builder, &[item]);
            });
        }
        let (object, stored, end) = (self.value(source), self.label(), self.label());
        if may_be_iterator(source) {
            self.op(Op::JumpIfStored(object, stored));
            with(self, &[]);
            self.each_of(object, Walk::InOrder, &mut |builder, item| with(builder, &[item]));
            self.op(Op::Jump(end));
        }
        self.mark(stored);
        change(self, object);
        self.mark(end);
    }

    pub(super) fn stored(&mut self, object: Reg) -> Reg {
        let (result, end) = (self.temporary(), self.label());
        self.copy(result, object);
        self.op(Op::JumpIfStored(object, end));
        self.op(Op::Build(result, ValueKind::LIST, Regs::of(&[])));
        self.each_of(object, Walk::InOrder, &mut |builder, item| {
            builder.op(Op::Append(result, item))
        });
        self.mark(end);
        result
    }
}

/// Whether `source` is an iterator that compiles to a plain loop, with no iterator object.
fn is_lazy(source: &Expr) -> bool {
    matches!(source.kind, ExprKind::Comprehension(Collection::Generator, ..))
        || matches!(
            source.builtin_call(),
            Some((Builtin::Enumerate | Builtin::Zip | Builtin::Reversed | Builtin::Map, _))
        )
}

fn may_be_iterator(source: &Expr) -> bool {
    use ExprKind::{Binary, Compare, Constant, List, Tuple};
    !matches!(source.kind, Tuple(_) | List(_) | Binary(..) | Compare(..) | Constant(_))
}
