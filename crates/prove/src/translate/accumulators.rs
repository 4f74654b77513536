//! Recognises a loop variable that keeps a running total, such as a sum or a maximum, whose result
//! does not depend on the order of the elements.

use super::machine::Machine;
use super::{Binder, Piece, PyValue};
use boyi_term::{FoldOp, NO_MAXIMUM, Node, Op, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Accumulator {
    Sum,
    Xor,
    Max,
    Min,
    Any,
    All,
    /// A boolean that some rounds flip.
    Parity,
}

impl Accumulator {
    /// Recognises how one round of a loop turns a running total from `entry` into `end`, and
    /// returns the round's contribution, or *share*. For `s += x` that is `Sum` and `x`. The share
    /// must not depend on any of the running `totals`.
    pub(super) fn find(entry: &PyValue, end: &PyValue, totals: &[Term]) -> Option<(Self, Term)> {
        let found = match (entry, end) {
            (&PyValue::Int(total), &PyValue::Int(end)) => {
                [Self::Sum, Self::Xor, Self::Max, Self::Min]
                    .into_iter()
                    .find_map(|kind| Some((kind, kind.share(total, end)?)))
            }
            (&PyValue::Bool(flag), &PyValue::Bool(end)) => {
                let total = *flag.symbols().first()?;
                match [1, 0].map(|value| end.replace(total, Term::int(value))) {
                    [if_set, if_clear] if if_set.is_true() => Some((Self::Any, if_clear.count())),
                    [if_set, if_clear] if if_clear.is_false() => {
                        Some((Self::All, (!if_set).count()))
                    }
                    [if_set, if_clear] if if_set == !if_clear => {
                        Some((Self::Parity, if_clear.count()))
                    }
                    _ => None,
                }
            }
            _ => None,
        };
        found.filter(|(_, share)| !share.mentions_any(totals))
    }

    /// What one round contributes, if it turns `total` into `end`: `x` in `max(total, x)`. For a
    /// minimum it is negated, since minima are kept as maxima.
    fn share(self, total: Term, end: Term) -> Option<Term> {
        let sign = if self == Self::Min { -1 } else { 1 };
        let is_extreme = matches!(self, Self::Max | Self::Min);
        let share = match *end.node() {
            _ if end == total => Term::int(if is_extreme { NO_MAXIMUM } else { 0 }),
            Node::IfElse(condition, a, b) if !condition.mentions(total) => {
                condition.if_else(self.share(total, a)?, self.share(total, b)?)
            }
            _ if self == Self::Sum => end - total,
            _ if self == Self::Xor => end ^ total,
            Node::Binary(op, a, b) if op == if sign == 1 { Op::Max } else { Op::Min } => {
                (if a == total { b } else { Some(a).filter(|_| b == total)? }) * sign
            }
            Node::IfElse(_, a, b) => {
                let rival = if a == total { b } else { a };
                let lead = (rival - total) * sign;
                let is_it = |beats: &Term| beats.if_else(rival, total) == end;
                [lead.above(0), lead.at_least(0)].iter().any(is_it).then(|| rival * sign)?
            }
            _ => return None,
        };
        (!share.mentions(total)).then_some(share)
    }
}

impl Machine<'_> {
    /// The value of a running total that starts as `before`, after a loop over `piece` in which
    /// each element contributes `share`.
    pub(super) fn accumulate(
        &mut self,
        kind: Accumulator,
        before: &PyValue,
        piece: &Piece,
        share: Term,
    ) -> Option<PyValue> {
        let fold = |op| Binder::fold(&piece.binders, piece.guard, op, share);
        let (&PyValue::Int(before) | &PyValue::Bool(before)) = before else { return None };
        Some(match kind {
            Accumulator::Sum => PyValue::Int(before + fold(FoldOp::Sum)),
            Accumulator::Xor => PyValue::Int(before ^ fold(FoldOp::Xor)),
            Accumulator::Max | Accumulator::Min => {
                let sign = if kind == Accumulator::Min { -1 } else { 1 };
                self.limit((before * sign).below(NO_MAXIMUM), "a number beyond 2^122");
                PyValue::Int((before * sign).greatest(fold(FoldOp::Max)) * sign)
            }
            Accumulator::Any => PyValue::Bool(before | fold(FoldOp::Sum).above(0)),
            Accumulator::All => PyValue::Bool(before & fold(FoldOp::Sum).at_most(0)),
            Accumulator::Parity => {
                PyValue::Bool(before.iff(fold(FoldOp::Sum).remainder(2).equals(0)))
            }
        })
    }
}
