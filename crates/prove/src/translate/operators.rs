//! Arithmetic and comparisons.

use boyi_syntax::tree::{BinaryOp, CompareOp};

use super::machine::{Machine, Translated};
use super::value::{Seq, SeqKind, Value};
use crate::tuning;
use boyi_term::{FoldOp, Term};

impl Machine<'_> {
    pub(super) fn binary(&mut self, op: BinaryOp, a: &Value, b: &Value) -> Translated<Value> {
        self.split(a, &mut |machine, a| {
            machine.split(b, &mut |machine, b| machine.binary_of_kinds(op, a, b))
        })
    }

    fn binary_of_kinds(&mut self, op: BinaryOp, a: &Value, b: &Value) -> Translated<Value> {
        let is_row = |seq: &Seq| matches!(seq.kind, SeqKind::Tuple | SeqKind::List);
        match (op, a.codes(), b.codes()) {
            (BinaryOp::Add, Some(a), Some(b)) => return Ok(Value::word(a.followed_by(&b))),
            (BinaryOp::Mult, Some(codes), None) => {
                return self.repeated_word(&codes, b);
            }
            (BinaryOp::Mult, None, Some(codes)) => {
                return self.repeated_word(&codes, a);
            }
            _ => {}
        }
        Ok(match (op, a, b) {
            (BinaryOp::BitAnd, &Value::Bool(a), &Value::Bool(b)) => Value::Bool(a & b),
            (BinaryOp::BitOr, &Value::Bool(a), &Value::Bool(b)) => Value::Bool(a | b),
            (BinaryOp::BitXor, &Value::Bool(a), &Value::Bool(b)) => Value::Bool(!a.iff(b)),
            (BinaryOp::Add, Value::Seq(a), Value::Seq(b)) if is_row(a) && a.kind == b.kind => {
                Value::Seq(a.followed_by(b))
            }
            (BinaryOp::Mult, Value::Seq(seq), times) | (BinaryOp::Mult, times, Value::Seq(seq))
                if is_row(seq) =>
            {
                Value::Seq(self.repeated(seq, times)?)
            }
            _ => {
                let (a, b) = (self.integer(a)?, self.integer(b)?);
                Value::Int(self.arithmetic(op, a, b)?)
            }
        })
    }

    /// As with a slice, the count is not clamped, so that `s[:i] + c * k + s[i + k:]` is seen to be
    /// as long as `s`.
    fn repeated_word(&mut self, codes: &Seq, times: &Value) -> Translated<Value> {
        let word = self.repeated(codes, times)?;
        let mut pieces = word.pieces.to_vec();
        for binder in
            pieces.iter_mut().filter(|_| !codes.is_long()).flat_map(|piece| &mut piece.binders)
        {
            self.limit(binder.to.below(binder.from), "a string repeated fewer than 0 times");
            binder.is_proper = true;
        }
        Ok(Value::word(Seq::new(word.kind, pieces, word.is_ordered)))
    }

    fn repeated(&mut self, seq: &Seq, times: &Value) -> Translated<Seq> {
        let times = self.integer(times)?;
        let rounds = self.range(Term::int(0), times, Term::int(1));
        Ok(self.flat_map(&rounds, &mut |_, _| Ok(seq.clone()))?.as_kind(seq.kind))
    }

    pub(super) fn arithmetic(&mut self, op: BinaryOp, a: Term, b: Term) -> Translated<Term> {
        match op {
            BinaryOp::FloorDiv | BinaryOp::Mod => self.raises_if(b.equals(0), "a division by zero"),
            BinaryOp::LShift | BinaryOp::RShift => {
                self.raises_if(b.below(0), "a shift by a negative count")
            }
            _ => {}
        }
        Ok(match op {
            BinaryOp::Add => a + b,
            BinaryOp::Sub => a - b,
            BinaryOp::Mult => a * b,
            BinaryOp::FloorDiv => a.quotient(b),
            BinaryOp::Mod => a.remainder(b),
            BinaryOp::Pow => self.power(a, b)?,
            BinaryOp::LShift => a * self.power(Term::int(2), b)?,
            BinaryOp::RShift => a.quotient(self.power(Term::int(2), b)?),
            BinaryOp::BitAnd => a.bit_and(b),
            BinaryOp::BitOr => a.bit_or(b),
            BinaryOp::BitXor => a ^ b,
            BinaryOp::Div => return self.refuse("the float from `/`"),
        })
    }

    pub(crate) fn power(&mut self, base: Term, exponent: Term) -> Translated<Term> {
        self.limit(exponent.below(0), "the float from a negative power");
        let raised = |base: i128, exponent: i128| base.checked_pow(exponent.try_into().ok()?);
        match (base.constant(), exponent.constant()) {
            (_, Some(..0)) => Ok(Term::int(0)),
            (Some(-1), _) => Ok(exponent.remainder(2).equals(0).if_else(1, -1)),
            (Some(base), Some(exponent)) => {
                self.need(raised(base, exponent).map(Term::int), "a number beyond 2^127")
            }
            (None, Some(count @ ..=tuning::MAX_UNKNOWN_POWER)) => {
                Ok((0..count).fold(Term::int(1), |product, _| product * base))
            }
            (Some(base), None) => {
                let fits = |power: &i128| power.unsigned_abs() <= 1 << tuning::MAX_BITS;
                let exponents = 0..=exponent.bounds().hi.clamp(0, tuning::MAX_BITS.into());
                let powers: Vec<_> =
                    exponents.map_while(|e| Some((e, raised(base, e).filter(fits)?))).collect();
                let (last, greatest) = powers[powers.len() - 1];
                self.limit(
                    exponent.above(last),
                    &format!("a power that may pass 2^{}", tuning::MAX_BITS),
                );
                let below = powers.iter().rev().skip(1);
                Ok(below.fold(Term::int(greatest), |rest, &(e, power)| {
                    exponent.at_most(e).if_else(power, rest)
                }))
            }
            _ => self.refuse("a power of two unknowns"),
        }
    }

    pub(super) fn compare(&mut self, op: CompareOp, a: &Value, b: &Value) -> Translated<Term> {
        if let (&Value::Int(a), &Value::Int(b)) = (a, b) {
            let is_symmetric = matches!(op, CompareOp::Eq | CompareOp::NotEq);
            let reversed = self.compare_size(op, b, a).filter(|_| is_symmetric);
            if let Some(holds) = self.compare_size(op, a, b).or(reversed) {
                return Ok(holds);
            }
        }
        match op {
            CompareOp::Eq => self.equal(a, b),
            CompareOp::NotEq => Ok(!self.equal(a, b)?),
            CompareOp::Lt => self.less(a, b),
            CompareOp::Gt => self.less(b, a),
            CompareOp::LtE => Ok(!self.less(b, a)?),
            CompareOp::GtE => Ok(!self.less(a, b)?),
            CompareOp::Is => self.identical(a, b),
            CompareOp::IsNot => Ok(!self.identical(a, b)?),
            CompareOp::In => self.contains(b, a),
            CompareOp::NotIn => Ok(!self.contains(b, a)?),
        }
    }

    fn test_pair(
        &mut self,
        a: &Value,
        b: &Value,
        test: fn(&mut Self, &Value, &Value) -> Translated<Term>,
    ) -> Translated<Term> {
        self.test(a, &mut |machine, a| machine.test(b, &mut |machine, b| test(machine, a, b)))
    }

    fn identical(&mut self, a: &Value, b: &Value) -> Translated<Term> {
        self.test_pair(a, b, |machine, a, b| match (a, b) {
            (&Value::Bool(a), &Value::Bool(b)) => Ok(a.iff(b)),
            (Value::None | Value::Ending(_) | Value::Bool(_), _)
            | (_, Value::None | Value::Ending(_) | Value::Bool(_)) => Ok(Term::truth(a == b)),
            _ => machine.refuse(format!("`is` on {}", a.description())),
        })
    }

    pub(super) fn equal(&mut self, a: &Value, b: &Value) -> Translated<Term> {
        self.test_pair(a, b, |machine, a, b| match (a, b) {
            (&Value::Bool(a), &Value::Bool(b)) => Ok(a.iff(b)),
            (Value::Int(_) | Value::Bool(_), Value::Int(_) | Value::Bool(_)) => {
                Ok(machine.integer(a)?.equals(machine.integer(b)?))
            }
            (Value::Seq(a), Value::Seq(b)) => machine.equal_sequences(a, b),
            (Value::Word(codes), other) | (other, Value::Word(codes)) => match other.codes() {
                Some(others) => machine.equal_sequences(codes, &others),
                None => Ok(Term::truth(false)),
            },
            (Value::None | Value::Text(_) | Value::Ending(_), _)
            | (_, Value::None | Value::Text(_) | Value::Ending(_))
            | (Value::Int(_) | Value::Bool(_), _)
            | (_, Value::Int(_) | Value::Bool(_)) => Ok(Term::truth(a == b)),
            _ => machine.refuse(format!("`==` on {}", a.description())),
        })
    }

    fn equal_sequences(&mut self, a: &Seq, b: &Seq) -> Translated<Term> {
        match (a.kind, b.kind) {
            (SeqKind::Iterator, _) | (_, SeqKind::Iterator) => self.refuse("`==` on an iterator"),
            (ours, theirs) if ours != theirs => Ok(Term::truth(false)),
            (SeqKind::Set, _) => {
                let mut is_within = |ours, theirs: &Seq| {
                    let theirs = Value::Seq(theirs.clone());
                    Ok(!self
                        .exists(ours, &mut |machine, item| Ok(!machine.contains(&theirs, item)?))?)
                };
                Ok(is_within(a, b)? & is_within(b, a)?)
            }
            _ => {
                let same_length = a.length().equals(b.length());
                let pairs = self.zipped(&[a.clone(), b.clone()])?;
                let differs = self.exists(&pairs, &mut |machine, pair| {
                    let pair = machine.elements(pair)?;
                    Ok(!machine.equal(
                        &machine.element(&pair, 0.into())?,
                        &machine.element(&pair, 1.into())?,
                    )?)
                })?;
                Ok(same_length & !differs)
            }
        }
    }

    /// `a < b`, for values that are totally ordered.
    pub(super) fn less(&mut self, a: &Value, b: &Value) -> Translated<Term> {
        self.test_pair(a, b, |machine, a, b| match (a, b) {
            (Value::Text(a), Value::Text(b)) => Ok(Term::truth(a < b)),
            (Value::Text(_) | Value::Word(_), Value::Text(_) | Value::Word(_)) => {
                let [a, b] = [a, b].map(|word| word.codes().map_or(Value::Never, Value::Seq));
                machine.less(&a, &b)
            }
            (Value::Seq(a), Value::Seq(b))
                if a.kind == b.kind && matches!(a.kind, SeqKind::Tuple | SeqKind::List) =>
            {
                let is_shorter = a.length().below(b.length());
                let (ours, theirs) =
                    machine.need(a.places().zip(b.places()), "`<` on lists of unknown length")?;
                ours.iter().zip(&theirs).rev().try_fold(
                    is_shorter,
                    |later, ((has_x, x), (has_y, y))| {
                        let here = machine.equal(x, y)?.if_else(later, machine.less(x, y)?);
                        Ok((*has_x & *has_y).if_else(here, is_shorter))
                    },
                )
            }
            _ => Ok(machine.integer(a)?.below(machine.integer(b)?)),
        })
    }

    pub(super) fn hashable(&self, value: &Value) -> Translated<()> {
        let is_key = |leaf: &Value| {
            matches!(
                leaf,
                Value::Int(_)
                    | Value::Bool(_)
                    | Value::Text(_)
                    | Value::Word(_)
                    | Value::None
                    | Value::Ending(_)
            )
        };
        if value.is_tuple_of(is_key) {
            Ok(())
        } else {
            self.refuse(format!("{} as a key", value.description()))
        }
    }

    pub(crate) fn contains(&mut self, container: &Value, item: &Value) -> Translated<Term> {
        self.test(container, &mut |machine, container| {
            if let Some(codes) = container.codes() {
                return machine.has_part(&codes, item);
            }
            match (container, item) {
                (Value::Dict(_) | Value::Seq(Seq { kind: SeqKind::Set, .. }), _) => {
                    machine.hashable(item)?
                }
                (Value::Seq(_), _) => {}
                _ => return machine.refuse(format!("`in` on {}", container.description())),
            }
            let elements = machine.elements(container)?;
            if let ([piece], &Value::Int(x)) = (&elements.pieces[..], item)
                && let [binder] = piece.binders[..]
                && piece.value == Value::Int(binder.variable)
            {
                return Ok((binder.range() & piece.guard).replace(binder.variable, x));
            }
            machine.exists(&elements, &mut |machine, element| machine.equal(element, item))
        })
    }

    /// Whether some element passes `test`.
    pub(super) fn exists(
        &mut self,
        seq: &Seq,
        test: &mut dyn FnMut(&mut Self, &Value) -> Translated<Term>,
    ) -> Translated<Term> {
        let results = self.map(seq, &mut |machine, item| test(machine, item).map(Value::Bool))?;
        if results.is_long() {
            return Ok(self.fold(&results, FoldOp::Sum)?.above(0));
        }
        let passes = results.pieces.iter().map(|piece| Ok(piece.guard & self.truth(&piece.value)?));
        Ok(Term::any(passes.collect::<Translated<Vec<_>>>()?))
    }
}
