//! What can be told about a function's variables without running it.

use boyi_syntax::facts::Facts;
use boyi_syntax::tree::{
    BinaryOp, Builtin, Collection, Constant, Expr, ExprKind, Function, FunctionId, Program, Slot,
    Stmt, StmtKind, Target,
};
use boyi_syntax::walk::Part;

/// Whether `slot` may be read before it is bound. If a loop is given as `forgetting`, the variable
/// counts as unbound at the start of each round and after the loop: a `true` then means that it may
/// carry a value from one round to the next, or out of the loop.
pub(super) fn may_read_unset(function: &Function, slot: Slot, forgetting: Option<&Stmt>) -> bool {
    let mut binding = UnsetReads { slot, forgetting, reads_unset: false };
    binding.after(Part::Block(&function.body), slot < function.parameters.len());
    binding.reads_unset
}

struct UnsetReads<'a> {
    slot: Slot,
    forgetting: Option<&'a Stmt>,
    reads_unset: bool,
}

impl UnsetReads<'_> {
    fn forgets(&self, part: Part) -> bool {
        let is_it = |part| matches!(part, Part::Stmt(s) if self.forgetting.is_some_and(|f| std::ptr::eq(f, s)));
        self.forgetting.is_some() && part.all().any(is_it)
    }

    /// Whether the variable is surely bound after `part`, given whether it is before.
    fn after(&mut self, part: Part, is_set: bool) -> bool {
        let in_turn = |binding: &mut Self, is_set| {
            part.children().into_iter().fold(is_set, |is_set, child| binding.after(child, is_set))
        };
        match part {
            Part::Target(Target::Local(slot)) => is_set || *slot == self.slot,
            Part::Expr(Expr { kind: ExprKind::Local(slot), .. }) => {
                self.reads_unset |= *slot == self.slot && !is_set;
                is_set
            }
            // An expression never surely binds a variable: a comprehension's are its own, and a
            // `:=` may be skipped.
            Part::Expr(_) => {
                in_turn(self, is_set);
                is_set
            }
            Part::Stmt(Stmt { kind, .. }) => match kind {
                StmtKind::If(test, body, other) => {
                    self.after(Part::Expr(test), is_set);
                    self.after(Part::Block(body), is_set) & self.after(Part::Block(other), is_set)
                }
                StmtKind::While(test, body, other) => {
                    let is_set = is_set && !self.forgets(part);
                    for inner in [Part::Expr(test), Part::Block(body), Part::Block(other)] {
                        self.after(inner, is_set);
                    }
                    is_set
                }
                StmtKind::For(target, source, body, other) => {
                    self.after(Part::Expr(source), is_set);
                    let is_set = is_set && !self.forgets(part);
                    let in_body = self.after(Part::Target(target), is_set);
                    self.after(Part::Block(body), in_body);
                    self.after(Part::Block(other), is_set);
                    is_set
                }
                StmtKind::Update(Target::Local(slot), ..) if *slot == self.slot => {
                    self.reads_unset |= !is_set;
                    in_turn(self, is_set)
                }
                // No code runs after these, so the variable may as well count as bound.
                StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Raise => {
                    in_turn(self, is_set);
                    true
                }
                _ => in_turn(self, is_set),
            },
            _ => in_turn(self, is_set),
        }
    }
}

/// The parts of the statement `variable.method(argument)`.
pub(super) fn method_statement(statement: &StmtKind) -> Option<(Slot, &str, &Expr)> {
    if let StmtKind::Expr(Expr { kind: ExprKind::Call(method, arguments, named), .. }) = statement
        && let ExprKind::Attribute(object, name) = &method.kind
        && let (ExprKind::Local(slot), [argument], []) = (&object.kind, &arguments[..], &named[..])
        && !matches!(argument.kind, ExprKind::Starred(_))
    {
        return Some((*slot, name, argument));
    }
    None
}

pub(super) fn has_star(items: &[Expr]) -> bool {
    items.iter().any(|item| matches!(item.kind, ExprKind::Starred(_)))
}

/// Whether `expression` surely makes a list that nothing else refers to.
pub(super) fn is_new_list(expression: &Expr) -> bool {
    match &expression.kind {
        ExprKind::List(_) | ExprKind::Comprehension(Collection::List, ..) => true,
        ExprKind::Binary(BinaryOp::Add, a, b) | ExprKind::Conditional(_, a, b) => {
            is_new_list(a) && is_new_list(b)
        }
        _ => matches!(expression.builtin_call(), Some((Builtin::List | Builtin::Sorted, _))),
    }
}

fn is_new_collection(expression: &Expr) -> bool {
    is_new_list(expression)
        || matches!(
            expression.kind,
            ExprKind::Set(_) | ExprKind::Comprehension(Collection::Set, ..)
        )
        || matches!(expression.builtin_call(), Some((Builtin::Set, _)))
}

/// Whether the rounds of a `for` could run in any order, so that it may walk a set.
///
/// That is so if no variable carries anything from one round to the next, or out of the loop, apart
/// from totals and from collections that are only added to. Changes to objects are caught at run
/// time, by `Heap::unlock`. Set `may_yield` inside `moves`, where the order of yields is free.
pub(super) fn is_order_free(function: &Function, statement: &Stmt, may_yield: bool) -> bool {
    let StmtKind::For(target, _, body, _) = &statement.kind else { return false };
    let body = Part::Block(body);
    let (mut results, mut has_effects, mut totals) = (Vec::new(), false, Vec::new());
    for inner in body.statements() {
        match inner {
            StmtKind::Yield(_) | StmtKind::YieldFrom(_) if !may_yield => return false,
            StmtKind::Yield(_) | StmtKind::YieldFrom(_) => has_effects = true,
            StmtKind::Return(Expr { kind: ExprKind::Constant(result), .. }) => results.push(result),
            StmtKind::Return(_) => return false,
            StmtKind::Update(Target::Local(slot), op, _) => totals.push((*slot, *op)),
            _ => has_effects |= method_statement(inner).is_some(),
        }
    }
    let is_total = |slot: Slot| {
        let ops = || totals.iter().filter(move |(total, _)| *total == slot).map(|(_, op)| *op);
        let only = |allowed: &[BinaryOp]| ops().all(|op| allowed.contains(&op));
        ops().count() == body.mentions(slot) + Part::Target(target).mentions(slot)
            && (only(&[BinaryOp::Add, BinaryOp::Sub])
                || only(&[BinaryOp::BitXor])
                || only(&[BinaryOp::BitOr]))
    };
    let mut bound = Part::Target(target).bound().chain(body.bound());
    !breaks(body)
        && (results.is_empty() || (!has_effects && results.iter().all(|x| *x == results[0])))
        && !body.expressions().any(|x| matches!(x, ExprKind::Named(..)))
        && bound.all(|slot| is_total(slot) || !may_read_unset(function, slot, Some(statement)))
}

/// Whether `part` can leave the loop that it is in by `break`.
fn breaks(part: Part) -> bool {
    match part {
        Part::Stmt(Stmt { kind: StmtKind::Break, .. }) => true,
        Part::Stmt(Stmt {
            kind: StmtKind::For(.., other) | StmtKind::While(.., other), ..
        }) => breaks(Part::Block(other)),
        _ => part.children().into_iter().any(breaks),
    }
}

/// Whether `slot` holds a collection that the function makes and then only adds to, up to the end
/// of statement number `outer` of its body. No code can then see it half filled.
pub(super) fn is_only_filled(function: &Function, slot: Slot, outer: usize) -> bool {
    let before = Part::Block(&function.body[..=outer]);
    let fills = before.statements().filter(|statement| match statement {
        StmtKind::Assign(targets, value) => {
            matches!(targets[..], [Target::Local(s)] if s == slot) && is_new_collection(value)
        }
        _ => matches!(method_statement(statement), Some((s, "append" | "add", _)) if s == slot),
    });
    slot >= function.parameters.len() && fills.count() == before.mentions(slot)
}

/// The list that `moves` only adds to and then returns, so that each addition is a move.
pub(super) fn returned_list(function: &Function) -> Option<Slot> {
    let returned = |statement: &StmtKind| match statement {
        StmtKind::Return(Expr { kind: ExprKind::Local(slot), .. }) => Some(*slot),
        StmtKind::Return(Expr { kind: ExprKind::Or(choices), .. }) if choices.len() == 2 => {
            if let ExprKind::Local(slot) = choices[0].kind {
                Some(slot)
            } else {
                None
            }
        }
        _ => None,
    };
    let slot = returned(&function.body.last()?.kind)?;
    let first = function.body.iter().position(|s| Part::Stmt(s).mentions(slot) > 0)?;
    let StmtKind::Assign(targets, value) = &function.body[first].kind else { return None };
    let is_empty = matches!(&value.kind, ExprKind::List(items) if items.is_empty());
    let rest = &function.body[first + 1..];
    // Skip the statements between `found = []` and the list's first use. No move has been handed
    // over by then, so they may return something other than the list.
    let idle = rest.iter().take_while(|s| is_empty && Part::Stmt(s).mentions(slot) == 0).count();
    let (rest, mut uses) = (Part::Block(&rest[idle..]), 0);
    for statement in rest.statements() {
        match (statement, method_statement(statement)) {
            (StmtKind::Return(_), _) if returned(statement) != Some(slot) => return None,
            (StmtKind::Return(_), _) => uses += 1,
            (StmtKind::Update(Target::Local(s), BinaryOp::Add, _), _) if *s == slot => uses += 1,
            (_, Some((s, "append" | "extend", _))) if s == slot => uses += 1,
            _ => {}
        }
    }
    let is_plain = matches!(targets[..], [Target::Local(s)] if s == slot)
        && is_new_list(value)
        && Part::Expr(value).mentions(slot) == 0;
    (is_plain && uses == rest.mentions(slot)).then_some(slot)
}

/// Whether a call of `root` might change a list or a set, other than the list in `except`.
pub(super) fn may_change_objects(
    program: &Program,
    root: FunctionId,
    except: Option<Slot>,
) -> bool {
    const CHANGES: [&str; 13] = [
        "add",
        "append",
        "clear",
        "difference_update",
        "discard",
        "extend",
        "insert",
        "pop",
        "remove",
        "reverse",
        "setdefault",
        "sort",
        "update",
    ];
    Facts::of(program, root).functions().iter().enumerate().any(|(index, function)| {
        let is_excepted = |slot: &Slot| index == 0 && except == Some(*slot);
        Part::Block(&function.body).all().any(|part| match part {
            Part::Target(target) => matches!(target, Target::Index(..)),
            Part::Stmt(statement) => match &statement.kind {
                StmtKind::Update(Target::Local(slot), ..) if is_excepted(slot) => false,
                StmtKind::Update(_, op, value) => {
                    *op == BinaryOp::Mult
                        || !matches!(value.kind, ExprKind::Constant(Constant::Int(_)))
                }
                kind => matches!(kind, StmtKind::Delete(..)),
            },
            Part::Expr(expression) => match &expression.kind {
                ExprKind::Attribute(object, name) => {
                    CHANGES.contains(&name.as_str())
                        && !matches!(&object.kind, ExprKind::Local(slot) if is_excepted(slot))
                }
                ExprKind::Builtin(builtin) => {
                    use Builtin::*;
                    matches!(
                        builtin,
                        InsortLeft
                            | InsortRight
                            | Heapify
                            | HeapPop
                            | HeapPush
                            | HeapPushPop
                            | HeapReplace
                    )
                }
                _ => false,
            },
            Part::Block(_) => false,
        })
    })
}

/// Whether a generator might return a value after it has yielded. It must then be run to its end to
/// find out.
pub(crate) fn may_return_late(function: &Function) -> bool {
    let has = |statement, test: fn(&StmtKind) -> bool| Part::Stmt(statement).statements().any(test);
    let yields = |kind: &StmtKind| matches!(kind, StmtKind::Yield(_) | StmtKind::YieldFrom(_));
    let returns = |kind: &StmtKind| matches!(kind, StmtKind::Return(value) if !says_nothing(value));
    function.body.iter().skip_while(|s| !has(s, yields)).any(|s| has(s, returns))
}

/// Whether `return value` in a generator means the same as a plain `return`: it is `None`, `[]` or
/// `()`.
pub(super) fn says_nothing(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::List(items) | ExprKind::Tuple(items) => items.is_empty(),
        kind => matches!(kind, ExprKind::Constant(Constant::None)),
    }
}
