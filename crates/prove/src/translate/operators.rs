//! Arithmetic and comparisons.

use boyi_syntax::tree::{BinaryOp, CompareOp};

use super::machine::{Machine, Translated};
use super::{Binder, Piece, PyValue, Seq, SeqKind};
use crate::tuning;
use boyi_term::{FoldOp, Term};

impl Machine<'_> {
    pub(super) fn binary(&mut self, op: BinaryOp, a: &PyValue, b: &PyValue) -> Translated<PyValue> {
        self.split(a, &mut |machine, a| {
            machine.split(b, &mut |machine, b| machine.binary_of_kinds(op, a, b))
        })
    }

    fn binary_of_kinds(&mut self, op: BinaryOp, a: &PyValue, b: &PyValue) -> Translated<PyValue> {
        let is_row = |seq: &Seq| matches!(seq.kind, SeqKind::Tuple | SeqKind::List);
        match (op, a.codes(), b.codes()) {
            (BinaryOp::Add, Some(a), Some(b)) => return Ok(PyValue::word(a.followed_by(&b))),
            (BinaryOp::Mult, Some(codes), None) => {
                return self.repeated(&codes, b).map(PyValue::word);
            }
            (BinaryOp::Mult, None, Some(codes)) => {
                return self.repeated(&codes, a).map(PyValue::word);
            }
            _ => {}
        }
        Ok(match (op, a, b) {
            (BinaryOp::BitAnd, &PyValue::Bool(a), &PyValue::Bool(b)) => PyValue::Bool(a & b),
            (BinaryOp::BitOr, &PyValue::Bool(a), &PyValue::Bool(b)) => PyValue::Bool(a | b),
            (BinaryOp::BitXor, &PyValue::Bool(a), &PyValue::Bool(b)) => PyValue::Bool(!a.iff(b)),
            (_, PyValue::Seq(a), PyValue::Seq(b)) if a.kind == SeqKind::Set && b.kind == a.kind => {
                PyValue::Seq(self.set_operation(op, a, b)?)
            }
            (BinaryOp::Add, PyValue::Seq(a), PyValue::Seq(b)) if is_row(a) && a.kind == b.kind => {
                PyValue::Seq(a.followed_by(b))
            }
            (BinaryOp::Mult, PyValue::Seq(seq), times)
            | (BinaryOp::Mult, times, PyValue::Seq(seq))
                if is_row(seq) =>
            {
                PyValue::Seq(self.repeated(seq, times)?)
            }
            _ => {
                let (a, b) = (self.integer(a)?, self.integer(b)?);
                return self.arithmetic(op, a, b);
            }
        })
    }

    /// Translates `seq * times`. For a count such as `k`, the proof must show that it is not
    /// negative. The length then needs no `max(k, 0)`, so that of `s[:i] + c * k + s[i + k:]`
    /// simplifies to `len(s)`.
    fn repeated(&mut self, seq: &Seq, times: &PyValue) -> Translated<Seq> {
        let times = self.integer(times)?;
        let mut rounds = self.range(Term::int(0), times, Term::int(1));
        let (constant, parts) = times.linear();
        let is_difference = constant < 0 || parts.iter().any(|part| part.1 < 0);
        if rounds.is_long() && !is_difference {
            self.limit(times.below(0), "a sequence repeated fewer than 0 times");
            let piece = Piece::over(Binder::over_indices(times), PyValue::None);
            rounds = Seq::new(rounds.kind, vec![piece], true);
        }
        Ok(self.flat_map(&rounds, &mut |_, _| Ok(seq.clone()))?.as_kind(seq.kind))
    }

    fn arithmetic(&mut self, op: BinaryOp, a: Term, b: Term) -> Translated<PyValue> {
        match op {
            BinaryOp::FloorDiv | BinaryOp::Mod => self.raises_if(b.equals(0), "a division by zero"),
            BinaryOp::LShift | BinaryOp::RShift => {
                self.raises_if(b.below(0), "a shift by a negative count")
            }
            _ => {}
        }
        Ok(PyValue::Int(match op {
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
            BinaryOp::Div => return Ok(self.true_quotient(a, b)),
        }))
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
                let construct = format!("a power that may pass 2^{}", tuning::MAX_BITS);
                self.limit(exponent.above(last), &construct);
                let below = powers.iter().rev().skip(1);
                Ok(below.fold(Term::int(greatest), |rest, &(e, power)| {
                    exponent.at_most(e).if_else(power, rest)
                }))
            }
            _ => self.refuse("a power of two unknowns"),
        }
    }

    pub(super) fn compare(&mut self, op: CompareOp, a: &PyValue, b: &PyValue) -> Translated<Term> {
        let gap = if let (&PyValue::Int(a), &PyValue::Int(b)) = (a, b) {
            let is_symmetric = matches!(op, CompareOp::Eq | CompareOp::NotEq);
            self.size_gap(op, a, b).or(self.size_gap(op, b, a).filter(|_| is_symmetric))
        } else {
            None
        };
        let simpler = gap.map(|gap| [gap, Term::int(0)].map(PyValue::Int));
        let (a, b) = simpler.as_ref().map_or((a, b), |[a, b]| (a, b));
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
        a: &PyValue,
        b: &PyValue,
        test: fn(&mut Self, &PyValue, &PyValue) -> Translated<Term>,
    ) -> Translated<Term> {
        self.test(a, &mut |machine, a| machine.test(b, &mut |machine, b| test(machine, a, b)))
    }

    fn identical(&mut self, a: &PyValue, b: &PyValue) -> Translated<Term> {
        self.test_pair(a, b, |machine, a, b| match (a, b) {
            (&PyValue::Bool(a), &PyValue::Bool(b)) => Ok(a.iff(b)),
            (PyValue::None | PyValue::Ending(_) | PyValue::Bool(_), _)
            | (_, PyValue::None | PyValue::Ending(_) | PyValue::Bool(_)) => Ok(Term::truth(a == b)),
            _ => machine.refuse(format!("`is` on {}", a.description())),
        })
    }

    pub(super) fn equal(&mut self, a: &PyValue, b: &PyValue) -> Translated<Term> {
        self.test_pair(a, b, |machine, a, b| match (a, b) {
            (&PyValue::Bool(a), &PyValue::Bool(b)) => Ok(a.iff(b)),
            (PyValue::Int(_) | PyValue::Bool(_), PyValue::Int(_) | PyValue::Bool(_)) => {
                Ok(machine.integer(a)?.equals(machine.integer(b)?))
            }
            (PyValue::Float { .. }, _) | (_, PyValue::Float { .. }) => {
                Ok(!machine.is_less_number(a, b)? & !machine.is_less_number(b, a)?)
            }
            (PyValue::Seq(a), PyValue::Seq(b)) => machine.equal_sequences(a, b),
            (PyValue::Word(codes), other) | (other, PyValue::Word(codes)) => match other.codes() {
                Some(others) => machine.equal_sequences(codes, &others),
                None => Ok(Term::truth(false)),
            },
            (PyValue::None | PyValue::Text(_) | PyValue::Ending(_), _)
            | (_, PyValue::None | PyValue::Text(_) | PyValue::Ending(_))
            | (PyValue::Int(_) | PyValue::Bool(_), _)
            | (_, PyValue::Int(_) | PyValue::Bool(_)) => Ok(Term::truth(a == b)),
            _ => machine.refuse(format!("`==` on {}", a.description())),
        })
    }

    fn equal_sequences(&mut self, a: &Seq, b: &Seq) -> Translated<Term> {
        match (a.kind, b.kind) {
            (SeqKind::Iterator, _) | (_, SeqKind::Iterator) => self.refuse("`==` on an iterator"),
            (ours, theirs) if ours != theirs => Ok(Term::truth(false)),
            (SeqKind::Set, _) => {
                let mut is_within = |ours, theirs: &Seq| {
                    let theirs = PyValue::Seq(theirs.clone());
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
                    Ok(!machine.equal(&pair.pieces[0].value, &pair.pieces[1].value)?)
                })?;
                Ok(same_length & !differs)
            }
        }
    }

    /// `a < b`, for values that are totally ordered.
    pub(super) fn less(&mut self, a: &PyValue, b: &PyValue) -> Translated<Term> {
        self.test_pair(a, b, |machine, a, b| match (a, b) {
            (PyValue::Text(a), PyValue::Text(b)) => Ok(Term::truth(a < b)),
            (PyValue::Text(_) | PyValue::Word(_), PyValue::Text(_) | PyValue::Word(_)) => {
                let [a, b] = [a, b].map(|word| word.codes().map_or(PyValue::Never, PyValue::Seq));
                machine.less(&a, &b)
            }
            (PyValue::Seq(a), PyValue::Seq(b))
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
            _ => machine.is_less_number(a, b),
        })
    }

    pub(super) fn hashable(&self, value: &PyValue) -> Translated<()> {
        use PyValue::{Bool, Ending, Int, None, Text, Word};
        match value
            .is_tuple_of(|x| matches!(x, Int(_) | Bool(_) | Text(_) | Word(_) | None | Ending(_)))
        {
            true => Ok(()),
            false => self.refuse(format!("{} as a key", value.description())),
        }
    }

    pub(crate) fn contains(&mut self, container: &PyValue, item: &PyValue) -> Translated<Term> {
        self.test(container, &mut |machine, container| {
            if let Some(codes) = container.codes() {
                return machine.has_part(&codes, item);
            }
            match (container, item) {
                (PyValue::Dict(_) | PyValue::Seq(Seq { kind: SeqKind::Set, .. }), _) => {
                    machine.hashable(item)?
                }
                (PyValue::Seq(_), _) => {}
                _ => return machine.refuse(format!("`in` on {}", container.description())),
            }
            let elements = machine.members(container)?;
            if let ([piece], &PyValue::Int(x)) = (&elements.pieces[..], item)
                && let [binder] = piece.binders[..]
                && piece.value == PyValue::Int(binder.variable)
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
        test: &mut dyn FnMut(&mut Self, &PyValue) -> Translated<Term>,
    ) -> Translated<Term> {
        let results = self.map(seq, &mut |machine, item| test(machine, item).map(PyValue::Bool))?;
        if results.is_long() {
            return Ok(self.fold(&results, FoldOp::Sum)?.above(0));
        }
        let passes = results.pieces.iter().map(|piece| Ok(piece.guard & self.truth(&piece.value)?));
        Ok(Term::any(passes.collect::<Translated<Vec<_>>>()?))
    }
}
