//! The methods that can be translated, apart from those that change a list in place.

use boyi_term::{FoldOp, Term};

use super::calls::Arguments;
use super::machine::{Machine, Translated};
use super::{PyValue, Seq, SeqKind};
use crate::tuning;

impl Machine<'_> {
    /// `abs(x)`, for `bit_length` or a count of ones. Those are translated bit by bit, so the proof
    /// must show that `x` has at most `MAX_BITS` bits.
    fn magnitude(&mut self, x: Term) -> Term {
        let construct = format!("a number that may pass 2^{}", tuning::MAX_BITS);
        self.limit(x.abs().at_least(1i128 << tuning::MAX_BITS), &construct);
        x.abs()
    }

    /// How many ones `bin(x)` has.
    pub(super) fn bit_count(&mut self, x: Term) -> Term {
        let halves = std::iter::successors(Some(self.magnitude(x)), |rest| Some(rest.quotient(2)));
        Term::sum(halves.take(tuning::MAX_BITS as usize).map(|rest| rest.remainder(2)))
    }

    pub(super) fn method(
        &mut self,
        object: &PyValue,
        name: &str,
        arguments: &Arguments,
    ) -> Translated<PyValue> {
        let unknown = format!("the method `{name}` of {}", object.description());
        let is_row =
            |seq: &Seq| matches!(seq.kind, SeqKind::Tuple | SeqKind::List | SeqKind::Range);
        if !arguments.named.is_empty() {
            return self.refuse(unknown);
        }
        if let Some(codes) = object.codes() {
            let result = self.word_method(&codes, name, &arguments.positional)?;
            return self.need(result, &unknown);
        }
        Ok(match (object, name, &arguments.positional[..]) {
            (PyValue::Int(x), "bit_length", []) => {
                let size = self.magnitude(*x);
                let lengths = (0..i128::from(tuning::MAX_BITS)).rev();
                let longest = Term::int(tuning::MAX_BITS.into());
                PyValue::Int(
                    lengths
                        .fold(longest, |rest, bits| size.below(1i128 << bits).if_else(bits, rest)),
                )
            }
            (PyValue::Seq(seq), "count" | "index", [item]) if is_row(seq) => {
                let matches = self.map(seq, &mut |machine, element| {
                    machine.equal(element, item).map(PyValue::Bool)
                })?;
                if name == "count" {
                    return self.fold(&matches, FoldOp::Sum).map(PyValue::Int);
                }
                let index = self.true_place(&matches, false)?;
                self.raises_if(index.at_least(seq.length()), "an `index` of what is not there");
                PyValue::Int(index)
            }
            (PyValue::Seq(seq), "copy", []) if seq.kind == SeqKind::List => object.clone(),
            (PyValue::Dict(pairs), "get", [key, default @ ..]) if default.len() <= 1 => {
                let (is_key, value) = self.look_up(pairs, key)?;
                value.or_else(
                    is_key,
                    self.storable(default.first().cloned().unwrap_or(PyValue::None))?,
                )
            }
            (PyValue::Dict(pairs), "items" | "keys" | "values", []) => {
                let items = pairs.iter().cloned().map(|(key, value)| match name {
                    "keys" => key,
                    "values" => value,
                    _ => PyValue::tuple([key, value]),
                });
                PyValue::Seq(Seq::of(SeqKind::Iterator, items))
            }
            _ => return self.refuse(unknown),
        })
    }
}
