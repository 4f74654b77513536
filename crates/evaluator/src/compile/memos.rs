//! *Memos*: global dicts or lists in which the rules keep results, as in `memo[key] = value`.
//!
//! The evaluator never changes a global. What is stored in a memo goes into the machine's cache
//! instead, and a look-up tries that first. An entry is written once: a second, different value
//! makes the result depend on the order of the search, and leaves the file to CPython.

use boyi_syntax::tree::{Constant, Expr, ExprKind, GlobalId, Program, Stmt, StmtKind, Target};
use boyi_syntax::walk::Part;

use super::builder::Builder;
use super::unit::Role;
use crate::code::{Op, Reg, Regs};
use crate::runtime::value::{PyValue, ValueKind};

/// The global dicts and lists that some function stores into, by `name[key] = ...` or `setdefault`.
pub(super) fn find<'a>(program: &'a Program) -> Vec<GlobalId> {
    let bodies = program.functions.iter().map(|function| Part::Block(&function.body));
    let changed = bodies.flat_map(Part::all).flat_map(|part| match part {
        Part::Stmt(Stmt { kind: StmtKind::Assign(targets, _), .. }) => {
            let indexed = |target: &'a Target| match target {
                Target::Index(object, _) => Some(&object.kind),
                _ => None,
            };
            targets.iter().filter_map(indexed).collect()
        }
        Part::Expr(Expr { kind: ExprKind::Attribute(object, name), .. })
            if name == "setdefault" =>
        {
            vec![&object.kind]
        }
        _ => Vec::new(),
    });
    let memo = |object: &ExprKind| {
        let ExprKind::Global(id) = *object else { return None };
        let value = &program.globals[id].value;
        matches!(value, Constant::List(_) | Constant::Dict(_) | Constant::DefaultDict(..))
            .then_some(id)
    };
    changed.filter_map(memo).collect()
}

/// A memo and a key, each in a register.
#[derive(Clone, Copy)]
pub(super) struct MemoEntry {
    /// The memo as it was when the file had loaded.
    initial: Reg,
    key: Reg,
    cache_key: Reg,
}

impl<'a> Builder<'_, 'a> {
    /// Compiles the routine behind every memo access. It takes a cache key, and either `(value,)`
    /// to store or `None` to look up. It returns the stored tuple if there is one, and else stores
    /// and returns the given one.
    pub(super) fn memo_routine(&mut self) {
        let (key, given, end) = (self.temporary(), self.temporary(), self.label());
        self.op(Op::Recall(key));
        self.op(Op::JumpIf(given, false, end));
        self.op(Op::Remember(given, key));
        self.mark(end);
        self.op(Op::Return(given));
    }

    pub(super) fn is_memo(&self, object: &Expr) -> bool {
        matches!(object.kind, ExprKind::Global(id) if self.unit.memos.contains(&id))
    }

    /// Emits the code that makes the cache key for `memo[key]`. `is_memo` must hold for `memo`.
    pub(super) fn memo_entry(&mut self, memo: &Expr, key: Reg) -> MemoEntry {
        let ExprKind::Global(id) = memo.kind else { unreachable!("a memo is a global") };
        let initial = self.unit.global(id).unwrap_or(PyValue::NONE);
        let (initial, cache_key) = (self.loaded(initial), self.temporary());
        // The cache key ends in a negative number, so it cannot clash with that of a cached
        // function, which ends in the function's number.
        self.load(cache_key, PyValue::int(-1 - id as i64));
        self.native(cache_key, "<memo key>", &[initial, key, cache_key]);
        MemoEntry { initial, key, cache_key }
    }

    fn exchange(&mut self, entry: MemoEntry, given: Reg) -> Reg {
        let (routine, kept) = (self.unit.routine(self.job.function, Role::Memo), self.temporary());
        self.op(Op::Call(kept, routine, Regs::of(&[entry.cache_key, given])));
        kept
    }

    /// Emits a look-up in the cache. `found` emits the code for a hit, given the value. `missing`
    /// emits the code for a miss, given the key and the memo as it was when the file had loaded.
    fn look_up(
        &mut self,
        entry: MemoEntry,
        found: impl FnOnce(&mut Self, Reg),
        missing: impl FnOnce(&mut Self, Reg, Reg),
    ) {
        let (none, otherwise, end) = (self.loaded(PyValue::NONE), self.label(), self.label());
        let kept = self.exchange(entry, none);
        self.op(Op::JumpIf(kept, false, otherwise));
        self.op(Op::IndexK(kept, kept, 0));
        found(self, kept);
        self.op(Op::Jump(end));
        self.mark(otherwise);
        missing(self, entry.initial, entry.key);
        self.mark(end);
    }

    /// `memo[key]`.
    pub(super) fn memo_index(&mut self, to: Reg, entry: MemoEntry) {
        let missing = |builder: &mut Self, memo, key| builder.op(Op::Index(to, memo, key));
        self.look_up(entry, |builder, value| builder.copy(to, value), missing);
    }

    /// `memo.get(key, default)`.
    pub(super) fn memo_get(&mut self, to: Reg, entry: MemoEntry, default: Reg) {
        let initial = self.temporary();
        self.native(initial, ".get", &[entry.initial, entry.key, default]);
        let missing = |builder: &mut Self, _, _| builder.copy(to, initial);
        self.look_up(entry, |builder, value| builder.copy(to, value), missing);
    }

    /// `key in memo`.
    pub(super) fn memo_contains(&mut self, to: Reg, entry: MemoEntry) {
        self.native(to, "<has key>", &[entry.initial, entry.key]);
        self.look_up(entry, |builder, _| builder.load(to, PyValue::TRUE), |_, _, _| {});
    }

    /// `memo.setdefault(key, value)`. Which call comes first depends on the order of the search, so
    /// every call is compiled as `memo[key] = value`, which fails if two values differ. A key that
    /// the memo had when the file loaded is only read.
    pub(super) fn memo_set_default(&mut self, to: Reg, entry: MemoEntry, value: Reg) {
        let (is_initial, stored) = (self.temporary(), self.label());
        self.native(is_initial, "<has key>", &[entry.initial, entry.key]);
        self.op(Op::JumpIf(is_initial, true, stored));
        self.memo_store(entry, value);
        self.mark(stored);
        self.memo_index(to, entry);
    }

    /// `memo[key] = value`.
    pub(super) fn memo_store(&mut self, entry: MemoEntry, value: Reg) {
        let given = self.temporary();
        self.op(Op::Build(given, ValueKind::TUPLE, Regs::of(&[value])));
        let kept = self.exchange(entry, given);
        self.native(given, "<share>", &[given, kept]);
    }
}
