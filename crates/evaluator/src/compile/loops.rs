//! Loops. `range`, `enumerate`, `zip`, `reversed` and `map` in a loop's head make no object.

use super::builder::{Builder, Label};
use super::flow::has_star;
use crate::code::{FEWEST_TO_SKIM, Op, Reg, Regs, Walk};
use crate::runtime::value::{PyValue, ValueKind};
use boyi_syntax::tree::{Builtin, Clause, Collection, Constant, Expr, ExprKind, Target};
use boyi_syntax::walk::Part;

/// What a loop iterates over, once its registers are set up. `cursor` is the first of three
/// registers with the loop's progress, and `item` is the register that receives each item.
enum LoopHead {
    Count {
        cursor: Reg,
        is_by_one: bool,
        item: Reg,
    },
    Object {
        cursor: Reg,
        item: Reg,
    },
    /// A loop that counts the indices down, and the register with the sequence.
    Reversed(Box<LoopHead>, Reg),
    /// The register with the previous count, and the head of the enumerated iterable.
    Enumerate(Reg, Box<LoopHead>),
    Zip(Vec<LoopHead>),
    Map(Reg, Box<LoopHead>),
}

impl LoopHead {
    /// Appends the instructions that fetch the next item, one per iterable (`zip` has several).
    /// Each jumps if it finds an item; the caller fills in the address.
    fn steps(&self, steps: &mut Vec<Op>) {
        match *self {
            Self::Count { cursor, is_by_one: true, item } => {
                steps.push(Op::CountUp(item, cursor, 0))
            }
            Self::Count { cursor, item, .. } => steps.push(Op::CountBy(item, cursor, 0)),
            Self::Object { cursor, item } => steps.push(Op::Next(item, cursor, 0)),
            Self::Reversed(ref inner, _)
            | Self::Enumerate(_, ref inner)
            | Self::Map(_, ref inner) => {
                inner.steps(steps);
            }
            Self::Zip(ref sources) => sources.iter().for_each(|source| source.steps(steps)),
        }
    }
}

/// Where a loop puts each item.
#[derive(Clone, Copy)]
pub(super) enum Binder<'a> {
    Target(&'a Target),
    /// In any register, which is passed to the body.
    Register,
}

/// An element of an iterable: an expression still to be compiled, or a register with its value.
#[derive(Clone, Copy)]
pub(super) enum Element<'a> {
    Expr(&'a Expr),
    Ready(Reg),
}

/// Compiles a loop's body. It is given the register of the item, and the label that begins the next
/// round.
pub(super) type Body<'b, B> = &'b mut dyn FnMut(&mut B, Reg, Label);

impl<'a> Builder<'_, 'a> {
    pub(super) fn may_be_set(&self, source: &Expr) -> bool {
        const IN_ORDER: [Builtin; 5] =
            [Builtin::Range, Builtin::Enumerate, Builtin::Zip, Builtin::Reversed, Builtin::Sorted];
        let is_display = |items| !has_star(items);
        !source.builtin_call().is_some_and(|(name, _)| IN_ORDER.contains(&name))
            && !matches!(&source.kind, ExprKind::List(items) | ExprKind::Tuple(items) if is_display(items))
    }

    pub(super) fn save_fence(&mut self) -> Reg {
        let fence = self.temporary();
        self.op(Op::SaveFence(fence));
        fence
    }

    pub(super) fn restore_fence(&mut self, fence: Option<Reg>) {
        fence.into_iter().for_each(|fence| self.op(Op::RestoreFence(fence)));
    }

    fn count(&mut self, arguments: &'a [Expr], item: Reg) -> LoopHead {
        let cursor = self.temporaries(3);
        let first = if arguments.len() == 1 { cursor + 1 } else { cursor };
        for (reg, argument) in (first..).zip(arguments) {
            self.value_into(reg, argument);
        }
        if arguments.len() == 1 {
            self.load(cursor, PyValue::ZERO);
        }
        if arguments.len() < 3 {
            self.load(cursor + 2, PyValue::int(1));
        }
        self.op(Op::BeginCount(cursor));
        LoopHead::Count { cursor, is_by_one: arguments.len() < 3, item }
    }

    fn object(&mut self, object: Reg, walk: Walk, item: Reg) -> LoopHead {
        let cursor = self.temporaries(3);
        self.op(Op::Begin(cursor, object, walk));
        LoopHead::Object { cursor, item }
    }

    /// Emits the code that begins a loop over `source`. Items go straight into the register of
    /// `target`, where that is safe.
    fn open(
        &mut self,
        source: &'a Expr,
        walk: Walk,
        target: Option<&Target>,
        may_map: bool,
    ) -> LoopHead {
        let item = |builder: &mut Self| {
            target
                .and_then(|target| builder.register_of(target))
                .unwrap_or_else(|| builder.temporary())
        };
        match source.builtin_call().filter(|_| walk != Walk::Iterator) {
            Some((Builtin::Range, arguments)) if (1..=3).contains(&arguments.len()) => {
                let item = item(self);
                self.count(arguments, item)
            }
            Some((Builtin::Enumerate, [inner, start @ ..])) if start.len() <= 1 => {
                let second = match target {
                    Some(Target::Unpack(pair)) if pair.len() == 2 => {
                        let (first, second) = (Part::Target(&pair[0]), &pair[1]);
                        let is_apart =
                            Part::Target(second).slot().is_some_and(|s| first.mentions(s) == 0);
                        is_apart.then_some(second)
                    }
                    _ => None,
                };
                let inner = self.open(inner, Walk::InOrder, second, may_map);
                let count = self.loaded(PyValue::int(-1));
                if let [start] = start {
                    let start = self.value(start);
                    self.native(count, "<integer>", &[start]);
                    self.op(Op::AddK(count, count, PyValue::int(-1).0 as i32));
                }
                LoopHead::Enumerate(count, Box::new(inner))
            }
            Some((Builtin::Zip, sources)) if !sources.is_empty() => LoopHead::Zip(
                sources
                    .iter()
                    .map(|source| self.open(source, Walk::InOrder, None, false))
                    .collect(),
            ),
            Some((Builtin::Reversed, [sequence])) => {
                let (sequence, cursor) = (self.own_value(sequence), self.temporaries(3));
                self.native(cursor, "<sequence length>", &[sequence]);
                self.op(Op::AddK(cursor, cursor, PyValue::int(-1).0 as i32));
                self.load(cursor + 1, PyValue::int(-1));
                self.load(cursor + 2, PyValue::int(-1));
                let indices = LoopHead::Count { cursor, is_by_one: false, item: self.temporary() };
                LoopHead::Reversed(Box::new(indices), sequence)
            }
            Some((Builtin::Map, [function, inner])) if may_map => {
                let function = self.own_value(function);
                let walk = if walk == Walk::Moves { Walk::InAnyOrder } else { walk };
                LoopHead::Map(function, Box::new(self.open(inner, walk, None, true)))
            }
            _ => {
                let (object, item) = (self.only_read(source, false), item(self));
                self.object(object, walk, item)
            }
        }
    }

    /// The register of the present item of `source`. If the item is a tuple that has not been
    /// built, as from `zip`, `Err` holds the registers of its parts.
    fn item_parts(&mut self, source: &LoopHead) -> Result<Reg, Vec<Reg>> {
        match source {
            LoopHead::Count { item, .. } | LoopHead::Object { item, .. } => Ok(*item),
            LoopHead::Reversed(indices, sequence) => {
                let index = self.item(indices);
                self.op(Op::Index(index, *sequence, index));
                Ok(index)
            }
            LoopHead::Enumerate(count, inner) => {
                self.op(Op::AddK(*count, *count, PyValue::int(1).0 as i32));
                Err(vec![*count, self.item(inner)])
            }
            LoopHead::Zip(sources) => Err(sources.iter().map(|source| self.item(source)).collect()),
            LoopHead::Map(function, inner) => {
                let item = self.item(inner);
                self.op(Op::CallValue(item, *function, Regs::of(&[item])));
                Ok(item)
            }
        }
    }

    fn item(&mut self, source: &LoopHead) -> Reg {
        self.item_parts(source).unwrap_or_else(|parts| self.tuple_of(&parts))
    }

    fn tuple_of(&mut self, parts: &[Reg]) -> Reg {
        let (parts, tuple) = (self.regs(parts), self.temporary());
        self.op(Op::Build(tuple, ValueKind::TUPLE, parts));
        tuple
    }

    pub(super) fn repeat(
        &mut self,
        source: &'a Expr,
        walk: Walk,
        binder: Binder<'a>,
        body: Body<Self>,
    ) {
        self.scoped(|builder| {
            if builder.unroll(source, binder, body) {
                return;
            }
            let target = if let Binder::Target(target) = binder { Some(target) } else { None };
            let head = builder.open(source, walk, target, true);
            let is_short = builder.known_len(source).is_some_and(|len| len < FEWEST_TO_SKIM);
            builder.run(&head, is_short, binder, body);
        });
    }

    /// The length of a tuple or a list that is written out or constant.
    fn known_len(&self, source: &Expr) -> Option<usize> {
        match &source.kind {
            ExprKind::Tuple(items) | ExprKind::List(items) if !has_star(items) => Some(items.len()),
            &ExprKind::Global(id) => match &self.unit.program.globals[id].value {
                Constant::Tuple(items) | Constant::List(items) => Some(items.len()),
                _ => None,
            },
            _ => None,
        }
    }

    /// Compiles the loop itself. Its test comes after the body, so that a round takes only one
    /// jump.
    fn run(&mut self, source: &LoopHead, is_short: bool, binder: Binder<'a>, body: Body<Self>) {
        let [start, next, end] = [(); 3].map(|()| self.label());
        self.op(Op::Jump(next));
        self.mark(start);
        self.scoped(|builder| {
            let item = match (builder.item_parts(source), binder) {
                (Err(parts), Binder::Target(Target::Unpack(targets)))
                    if parts.len() == targets.len()
                        && !targets.iter().any(|target| matches!(target, Target::Starred(_))) =>
                {
                    targets
                        .iter()
                        .zip(&parts)
                        .for_each(|(target, &part)| builder.bind(target, part));
                    parts[0]
                }
                (item, _) => {
                    let item = item.unwrap_or_else(|parts| builder.tuple_of(&parts));
                    if let Binder::Target(target) = binder {
                        builder.bind(target, item);
                    }
                    item
                }
            };
            body(builder, item, next);
        });
        if !is_short && let LoopHead::Count { item, .. } | LoopHead::Object { item, .. } = *source {
            self.skim_if_useful(start, next, item);
        }
        self.mark(next);
        if let LoopHead::Count { cursor, item, is_by_one: true } = *source
            && let Some(op) = self.bit_skip([start, next], item, cursor)
        {
            self.op(op);
        }
        let mut steps = Vec::new();
        source.steps(&mut steps);
        let last = steps.len() - 1;
        for (index, mut step) in steps.into_iter().enumerate() {
            let onward = if index == last { start } else { self.label() };
            step.address_mut().into_iter().for_each(|address| *address = onward);
            self.op(step);
            if index < last {
                self.op(Op::Jump(end));
                self.mark(onward);
            }
        }
        self.mark(end);
    }

    /// Compiles the loops and conditions of a comprehension around `body`, which must evaluate
    /// `element` itself.
    pub(super) fn comprehension(
        &mut self,
        element: &'a Expr,
        clauses: &'a [Clause],
        walk: Walk,
        body: &mut dyn FnMut(&mut Self),
    ) {
        let conditions = clauses.iter().flat_map(|clause| &clause.conditions);
        let mut inside = conditions.chain([element]).flat_map(|x| Part::Expr(x).expressions());
        let walk =
            if inside.any(|x| matches!(x, ExprKind::Named(..))) { Walk::InOrder } else { walk };
        let may_shuffle =
            walk != Walk::InOrder && clauses.iter().any(|c| self.may_be_set(&c.iterable));
        self.scoped(|builder| {
            let fence = may_shuffle.then(|| builder.save_fence());
            builder.forget(clauses);
            builder.clauses(clauses, walk, body);
            builder.restore_fence(fence);
        });
    }

    /// Like `comprehension`, in the routine of a generator expression. Its first iterable is in
    /// `source`.
    pub(super) fn clauses_from(
        &mut self,
        source: Reg,
        clauses: &'a [Clause],
        body: &mut dyn FnMut(&mut Self),
    ) {
        self.forget(clauses);
        let item = self.temporary();
        let source = self.object(source, Walk::InOrder, item);
        self.run(&source, false, Binder::Target(&clauses[0].target), &mut |builder, _, next| {
            clauses[0].conditions.iter().for_each(|test| builder.jump_if(test, false, next));
            builder.clauses(&clauses[1..], Walk::InOrder, body);
        });
    }

    /// Unbinds the variables of a comprehension, since Python gives each run of it new ones.
    fn forget(&mut self, clauses: &[Clause]) {
        for slot in clauses.iter().flat_map(|clause| Part::Target(&clause.target).bound()) {
            let place = self.local(slot);
            if place.is_cell || place.may_be_unset {
                self.load(place.reg, PyValue::UNSET);
                self.renew_cell(place);
            }
        }
    }

    fn clauses(&mut self, clauses: &'a [Clause], walk: Walk, body: &mut dyn FnMut(&mut Self)) {
        let Some((clause, rest)) = clauses.split_first() else { return self.scoped(body) };
        self.repeat(
            &clause.iterable,
            walk,
            Binder::Target(&clause.target),
            &mut |builder, _, next| {
                clause.conditions.iter().for_each(|test| builder.jump_if(test, false, next));
                builder.clauses(rest, walk, body);
            },
        );
    }

    /// Compiles `body` for each element of `source`, as soon as that element is made.
    pub(super) fn each(
        &mut self,
        source: &'a Expr,
        walk: Walk,
        body: &mut dyn FnMut(&mut Self, Element<'a>),
    ) {
        if let ExprKind::Comprehension(Collection::Generator, element, clauses) = &source.kind {
            let walk = match walk {
                Walk::Moves => Walk::InAnyOrder,
                Walk::Iterator => Walk::InOrder,
                other => other,
            };
            return self.comprehension(element, clauses, walk, &mut |builder| {
                body(builder, Element::Expr(element));
            });
        }
        self.scoped(|builder| {
            let may_shuffle =
                !matches!(walk, Walk::InOrder | Walk::Iterator) && builder.may_be_set(source);
            let fence = may_shuffle.then(|| builder.save_fence());
            builder.repeat(source, walk, Binder::Register, &mut |builder, item, _| {
                body(builder, Element::Ready(item));
            });
            builder.restore_fence(fence);
        });
    }

    /// Like `each`, for the iterable in the register `object`.
    pub(super) fn each_of(
        &mut self,
        object: Reg,
        walk: Walk,
        body: &mut dyn FnMut(&mut Self, Reg),
    ) {
        self.scoped(|builder| {
            let (fence, item) =
                ((walk != Walk::InOrder).then(|| builder.save_fence()), builder.temporary());
            let source = builder.object(object, walk, item);
            builder
                .run(&source, false, Binder::Register, &mut |builder, item, _| body(builder, item));
            builder.restore_fence(fence);
        });
    }

    pub(super) fn element(&mut self, element: Element<'a>) -> Reg {
        match element {
            Element::Expr(expression) => self.value(expression),
            Element::Ready(reg) => reg,
        }
    }
}
