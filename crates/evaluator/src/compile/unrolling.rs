//! Short loops of `moves` over items that are written out, as in `for dx, dy in STEPS`. Each round
//! is compiled on its own, so that no sequence is walked and no pair is made or unpacked.

use boyi_syntax::tree::{Expr, ExprKind, Target};

use super::builder::Builder;
use super::flow::has_star;
use super::loops::{Binder, Body};
use crate::runtime::value::{PyValue, ValueKind};

/// The most copies that unrolling makes of any code, counting all the loops around it.
const MOST_COPIES: usize = 9;

/// An item of a loop that is being unrolled, such as `(0, 1)`, or one part of it, such as `0`.
#[derive(Clone, Copy)]
enum Item<'a> {
    Constant(PyValue),
    Written(&'a Expr),
}

impl<'a> Builder<'_, 'a> {
    /// Compiles one copy of the body per item. Returns `false`, and emits nothing, unless the loop
    /// is in `moves` and runs over a short tuple or list that is a literal or a global.
    pub(super) fn unroll(
        &mut self,
        source: &'a Expr,
        binder: Binder<'a>,
        body: Body<Self>,
    ) -> bool {
        let whole = match source.kind {
            ExprKind::Global(_) => self.unit.constant(source).map(Item::Constant),
            _ => Some(Item::Written(source)),
        };
        let (Some(items), Binder::Target(target)) = (whole.and_then(|x| self.parts_of(x)), binder)
        else {
            return false;
        };
        if self.emission.is_none() || items.is_empty() || self.copies * items.len() > MOST_COPIES {
            return false;
        }
        // Python works out every item before the first round.
        let mut rounds = Vec::new();
        for &item in &items {
            let bindings =
                self.bindings(target, item).into_iter().map(|(target, item)| match item {
                    Item::Constant(constant) => (target, Err(constant)),
                    Item::Written(expression) => (
                        target,
                        self.unit
                            .constant(expression)
                            .map_or_else(|| Ok(self.own_value(expression)), Err),
                    ),
                });
            rounds.push(Vec::from_iter(bindings));
        }
        self.copies *= items.len();
        for bindings in rounds {
            let next = self.label();
            self.scoped(|builder| {
                let mut last = 0;
                for (target, value) in bindings {
                    last = value.unwrap_or_else(|constant| {
                        let reg =
                            builder.register_of(target).unwrap_or_else(|| builder.temporary());
                        builder.load(reg, constant);
                        reg
                    });
                    builder.bind(target, last);
                }
                body(builder, last, next);
            });
            self.mark(next);
        }
        self.copies /= items.len();
        true
    }

    /// The items of a tuple or a list, if they are known.
    fn parts_of(&self, whole: Item<'a>) -> Option<Vec<Item<'a>>> {
        match whole {
            Item::Constant(value) if self.unit.heap.kind(value) <= ValueKind::LIST => {
                Some(self.unit.heap.items(value).iter().copied().map(Item::Constant).collect())
            }
            Item::Written(Expr {
                kind: ExprKind::Tuple(items) | ExprKind::List(items), ..
            }) if !has_star(items) => Some(items.iter().map(Item::Written).collect()),
            _ => None,
        }
    }

    /// Pairs each variable of `target` with its part of `item`. If `item` cannot be unpacked at
    /// compile time, the only pair is `(target, item)`.
    fn bindings(&self, target: &'a Target, item: Item<'a>) -> Vec<(&'a Target, Item<'a>)> {
        const MOST_PARTS: usize = 4;
        match (target, self.parts_of(item)) {
            (Target::Unpack(targets), Some(parts))
                if targets.len() == parts.len()
                    && parts.len() <= MOST_PARTS
                    && targets.iter().all(|target| matches!(target, Target::Local(_))) =>
            {
                targets.iter().zip(parts).collect()
            }
            _ => vec![(target, item)],
        }
    }
}
