//! The functions and methods of Python and of boyi that can be translated.

use std::rc::Rc;

use boyi_syntax::tree::BinaryOp;

use super::accumulators::Accumulator;
use super::calls::Arguments;
use super::machine::{Machine, Translated};
use super::value::{Seq, SeqKind, Value};
use crate::tuning;
use boyi_term::{FoldOp, NO_MAXIMUM, Term};

impl Machine<'_> {
    pub(super) fn builtin(&mut self, name: &str, mut arguments: Arguments) -> Translated<Value> {
        let given = std::mem::take(&mut arguments.positional);
        let value = match self.numeric(name, &given)? {
            Some(value) => value,
            None => self.on_sequences(name, &given, &mut arguments)?,
        };
        match arguments.named.first() {
            Some((keyword, _)) => self.refuse(format!("`{keyword}=` in a call of `{name}`")),
            None => Ok(value),
        }
    }

    /// `None` if `name` takes sequences, or is not known.
    fn numeric(&mut self, name: &str, given: &[Value]) -> Translated<Option<Value>> {
        Ok(Some(match (name, given) {
            ("abs", [x]) => Value::Int(self.integer(x)?.abs()),
            ("int", [x]) => Value::Int(self.integer(x)?),
            ("bool", [x]) => Value::Bool(self.truth(x)?),
            ("divmod", [a, b]) => Value::tuple([
                self.binary(BinaryOp::FloorDiv, a, b)?,
                self.binary(BinaryOp::Mod, a, b)?,
            ]),
            ("pow", [a, b]) => self.binary(BinaryOp::Pow, a, b)?,
            ("operator.add", [a, b]) => self.binary(BinaryOp::Add, a, b)?,
            ("operator.xor", [a, b]) => self.binary(BinaryOp::BitXor, a, b)?,
            ("math.isqrt", [x]) => {
                let x = self.integer(x)?;
                self.raises_if(x.below(0), "the root of a negative number");
                Value::Int(x.root())
            }
            ("boyi.Score", [points]) => Value::Score(self.integer(points)?),
            ("boyi.Gain", [points, next]) => {
                Value::Gain(self.integer(points)?, Rc::new(next.clone()))
            }
            ("boyi.Move", [words, inner])
                if words.is_tuple_of(|word| matches!(word, Value::Int(_) | Value::Text(_))) =>
            {
                Value::Worded(Rc::new(inner.clone()))
            }
            _ => return Ok(None),
        }))
    }

    fn on_sequences(
        &mut self,
        name: &str,
        given: &[Value],
        named: &mut Arguments,
    ) -> Translated<Value> {
        let lazily = |seq: Seq| Value::Seq(seq.as_kind(SeqKind::Iterator));
        let (zero, one) = (Term::int(0), Term::int(1));
        Ok(match (name, given) {
            ("range", [_] | [_, _] | [_, _, _]) => {
                let numbers =
                    given.iter().map(|x| self.integer(x)).collect::<Translated<Vec<_>>>()?;
                Value::Seq(match numbers[..] {
                    [to] => self.range(zero, to, one),
                    _ => self.range(numbers[0], numbers[1], numbers.get(2).copied().unwrap_or(one)),
                })
            }
            ("len", [x]) => self.split(x, &mut |machine, x| match x {
                Value::Seq(seq) if seq.kind != SeqKind::Iterator => {
                    let length = machine.length(seq)?;
                    if seq.kind == SeqKind::Range {
                        machine.raises_if(
                            length.above(i128::from(i64::MAX)),
                            "a range too long for `len`",
                        );
                    }
                    Ok(Value::Int(length))
                }
                Value::Text(_) | Value::Dict(_) => {
                    let elements = machine.elements(x)?;
                    machine.length(&elements).map(Value::Int)
                }
                other => machine.refuse(format!("the length of {}", other.description())),
            })?,
            ("list", []) => Value::Seq(Seq::of(SeqKind::List, [])),
            ("tuple", []) => Value::tuple([]),
            ("min" | "max", [_, _, ..]) => {
                let items = given.iter().map(|item| self.storable(item.clone()));
                let items = Seq::of(SeqKind::List, items.collect::<Translated<Vec<_>>>()?);
                self.extreme(&items, name == "max", named.take("key"), None)?
            }
            ("zip" | "itertools.chain" | "itertools.product", _) => {
                let seqs =
                    given.iter().map(|x| self.elements(x)).collect::<Translated<Vec<_>>>()?;
                lazily(match name {
                    "zip" => self.zipped(&seqs)?,
                    "itertools.product" => self.product(&seqs, &[])?,
                    _ => seqs
                        .iter()
                        .fold(Seq::of(SeqKind::List, []), |all, more| all.followed_by(more)),
                })
            }
            ("map", [function, x]) => {
                let seq = self.elements(x)?;
                lazily(self.map(&seq, &mut |machine, item| {
                    machine.apply(function, std::slice::from_ref(item))
                })?)
            }
            ("filter", [test, x]) => {
                let seq = self.elements(x)?;
                lazily(self.flat_map(&seq, &mut |machine, item| {
                    let verdict = if *test == Value::None {
                        item.clone()
                    } else {
                        machine.apply(test, std::slice::from_ref(item))?
                    };
                    Ok(Seq::of_places(SeqKind::List, [(machine.truth(&verdict)?, item.clone())]))
                })?)
            }
            ("functools.reduce", [function, x, first @ ..]) if first.len() <= 1 => {
                let seq = self.elements(x)?;
                self.reduce(function, &seq, first.first())?
            }
            ("boyi.parts", [x]) => self.split(x, &mut |machine, x| match x {
                Value::Sum(parts) => Ok(Value::Seq(parts.as_kind(SeqKind::Tuple))),
                other => Ok(Value::tuple([machine.storable(other.clone())?])),
            })?,
            (_, [first, rest @ ..]) => {
                // Each kind of first argument sees the same keywords.
                let all = named.clone();
                self.split(first, &mut |machine, first| {
                    *named = all.clone();
                    machine.on_one_sequence(name, first, rest, named)
                })?
            }
            _ => return self.refuse(format!("this call of `{name}`")),
        })
    }

    fn on_one_sequence(
        &mut self,
        name: &str,
        first: &Value,
        rest: &[Value],
        named: &mut Arguments,
    ) -> Translated<Value> {
        let unknown = format!("this call of `{name}`");
        let seq = match first {
            Value::Seq(_) | Value::Sum(_) | Value::Dict(_) => self.elements(first)?,
            _ => return self.refuse(unknown),
        };
        let is_reversible = matches!(first, Value::Seq(seq) if !matches!(seq.kind, SeqKind::Set | SeqKind::Iterator));
        let (made, kind) = match (name, rest) {
            ("sum", [] | [_]) => {
                let start = rest.first().map_or(Ok(Term::int(0)), |start| self.integer(start))?;
                return Ok(Value::Int(start + self.fold(&seq, FoldOp::Sum)?));
            }
            ("boyi.xor", []) => return self.fold(&seq, FoldOp::Xor).map(Value::Int),
            ("any", []) => {
                return self
                    .exists(&seq, &mut |machine, item| machine.truth(item))
                    .map(Value::Bool);
            }
            ("all", []) => {
                return Ok(Value::Bool(
                    !self.exists(&seq, &mut |machine, item| Ok(!machine.truth(item)?))?,
                ));
            }
            ("min" | "max", []) => {
                return self.extreme(&seq, name == "max", named.take("key"), named.take("default"));
            }
            ("boyi.Sum", []) => return Ok(Value::Sum(seq)),
            ("list", []) => (seq, SeqKind::List),
            ("tuple", []) => (seq, SeqKind::Tuple),
            ("set" | "frozenset", []) => (self.set_of(&seq)?, SeqKind::Set),
            ("sorted", []) => (self.sorted(&seq, named)?, SeqKind::List),
            ("reversed", []) if is_reversible => (self.reversed(&seq)?, SeqKind::Iterator),
            ("enumerate", [] | [_]) => {
                let start = rest.first().cloned().or_else(|| named.take("start"));
                let start = start.map_or(Ok(Term::int(0)), |start| self.integer(&start))?;
                (self.enumerated(&seq, start)?, SeqKind::Iterator)
            }
            ("boyi.put", [index, value]) => {
                (self.with_element(&seq, index, &self.storable(value.clone())?)?, SeqKind::Tuple)
            }
            ("boyi.drop", [index]) => (self.without_element(&seq, index)?, SeqKind::Tuple),
            ("itertools.combinations" | "itertools.permutations", [count]) => {
                let count =
                    self.integer(count)?.constant().and_then(|count| usize::try_from(count).ok());
                let (items, count) =
                    self.need(seq.items().zip(count).filter(|_| seq.is_ordered), &unknown)?;
                (
                    self.selections(&items, count, name == "itertools.permutations")?,
                    SeqKind::Iterator,
                )
            }
            _ => return self.refuse(unknown),
        };
        Ok(Value::Seq(made.as_kind(kind)))
    }

    fn product(&mut self, seqs: &[Seq], chosen: &[Value]) -> Translated<Seq> {
        let Some((first, rest)) = seqs.split_first() else {
            return Ok(Seq::of(SeqKind::List, [Value::tuple(chosen.to_vec())]));
        };
        self.flat_map(first, &mut |machine, item| {
            machine.product(rest, &[chosen, std::slice::from_ref(item)].concat())
        })
    }

    /// The tuples of `count` different items, in the order of `itertools`.
    fn selections(&mut self, items: &[Value], count: usize, in_any_order: bool) -> Translated<Seq> {
        let mut chosen: Vec<Vec<usize>> = vec![Vec::new()];
        for _ in 0..count.min(items.len() + 1) {
            let mut longer = Vec::new();
            for indices in &chosen {
                let fits = |next: &usize| {
                    indices.iter().all(|i| if in_any_order { i != next } else { i < next })
                };
                for next in (0..items.len()).filter(fits) {
                    self.step(self.line)?;
                    longer.push([&indices[..], &[next]].concat());
                }
            }
            chosen = longer;
        }
        let tuples =
            chosen.iter().map(|indices| Value::tuple(indices.iter().map(|&i| items[i].clone())));
        Ok(Seq::of(SeqKind::List, tuples))
    }

    fn extreme(
        &mut self,
        seq: &Seq,
        is_max: bool,
        key: Option<Value>,
        default: Option<Value>,
    ) -> Translated<Value> {
        let (key, sign) = (key.filter(|key| *key != Value::None), if is_max { 1 } else { -1 });
        let is_empty = self.length(seq)?.at_most(0);
        let are_integers =
            key.is_none() && seq.pieces.iter().all(|piece| matches!(piece.value, Value::Int(_)));
        let best = if seq.is_long() && are_integers {
            let signed =
                self.map(seq, &mut |machine, item| Ok(Value::Int(machine.integer(item)? * sign)))?;
            let greatest = self.fold(&signed, FoldOp::Max)?;
            self.limit(!is_empty & greatest.at_most(NO_MAXIMUM), "a number beyond 2^122");
            Value::Int(greatest * sign)
        } else {
            let (mut is_found, mut best_key, mut best) =
                (Term::truth(false), Value::Never, Value::Never);
            for (is_present, key, value) in self.keyed(seq, key.as_ref())? {
                if let (&Value::Int(a), &Value::Int(b), true) =
                    (&best, &value, are_integers && (is_found & is_present).is_true())
                {
                    best = Value::Int(if is_max { a.greatest(b) } else { a.least(b) });
                    best_key = best.clone();
                    continue;
                }
                let is_better =
                    if is_max { self.less(&best_key, &key)? } else { self.less(&key, &best_key)? };
                let takes = is_present & (!is_found | is_better);
                (is_found, best_key, best) = (
                    is_found | is_present,
                    key.or_else(takes, best_key),
                    value.or_else(takes, best),
                );
            }
            best
        };
        if default.is_none() {
            self.raises_if(is_empty, "the least or greatest of nothing");
        }
        Ok(self.storable(default.unwrap_or(Value::Never))?.or_else(is_empty, best))
    }

    fn reduce(&mut self, function: &Value, seq: &Seq, first: Option<&Value>) -> Translated<Value> {
        const CONSTRUCT: &str = "this call of `functools.reduce`";
        if let Some(items) = seq.items().filter(|_| seq.is_ordered) {
            let mut items = first.cloned().into_iter().chain(items);
            let first = self.need(items.next(), CONSTRUCT)?;
            return items.try_fold(first, |total, item| self.apply(function, &[total, item]));
        }
        let ([piece], None | Some(Value::Int(_))) = (&seq.pieces[..], first) else {
            return self.refuse(CONSTRUCT);
        };
        let total = Term::variable("total");
        let steps = self.map(seq, &mut |machine, item| {
            machine.apply(function, &[Value::Int(total), item.clone()])
        })?;
        let step = self.need(steps.pieces.first().cloned(), CONSTRUCT)?;
        let (kind, share) =
            self.need(Accumulator::find(&Value::Int(total), &step.value, &[total]), CONSTRUCT)?;
        if first.is_none() {
            // Starting from the first element is starting from 0, if that element is added as it is.
            let pairs: Vec<_> = piece
                .binders
                .iter()
                .zip(&step.binders)
                .map(|(a, b)| (a.variable, b.variable))
                .collect();
            let is_plain =
                piece.value.map(&mut |term| term.substitute(&pairs)) == Value::Int(share);
            self.need(
                (is_plain && matches!(kind, Accumulator::Sum | Accumulator::Xor)).then_some(()),
                CONSTRUCT,
            )?;
            self.raises_if(self.length(seq)?.at_most(0), "a `reduce` of nothing");
        }
        let result =
            self.accumulate(kind, first.unwrap_or(&Value::Int(Term::int(0))), &step, share);
        self.need(result, CONSTRUCT)
    }

    pub(super) fn method(
        &mut self,
        object: &Value,
        name: &str,
        arguments: &Arguments,
    ) -> Translated<Value> {
        let unknown = format!("the method `{name}` of {}", object.description());
        let is_row =
            |seq: &Seq| matches!(seq.kind, SeqKind::Tuple | SeqKind::List | SeqKind::Range);
        Ok(match (object, name, &arguments.positional[..]) {
            _ if !arguments.named.is_empty() => return self.refuse(unknown),
            (Value::Int(x), "bit_length", []) => {
                let size = x.abs();
                self.limit(
                    size.at_least(1i128 << tuning::MAX_BITS),
                    &format!("a number that may pass 2^{}", tuning::MAX_BITS),
                );
                let lengths = (0..i128::from(tuning::MAX_BITS)).rev();
                let longest = Term::int(tuning::MAX_BITS.into());
                Value::Int(
                    lengths
                        .fold(longest, |rest, bits| size.below(1i128 << bits).if_else(bits, rest)),
                )
            }
            (Value::Seq(seq), "count", [item]) if is_row(seq) => {
                let matches = self.map(seq, &mut |machine, element| {
                    machine.equal(element, item).map(Value::Bool)
                })?;
                Value::Int(self.fold(&matches, FoldOp::Sum)?)
            }
            (Value::Seq(seq), "index", [item]) if is_row(seq) => {
                let (mut is_found, mut index) = (Term::truth(false), Term::int(0));
                for (nth, (is_present, element)) in
                    self.need(seq.places(), &unknown)?.iter().enumerate().rev()
                {
                    let is_here = *is_present & self.equal(element, item)?;
                    (is_found, index) = (is_found | is_here, is_here.if_else(nth as i128, index));
                }
                self.raises_if(!is_found, "an `index` of what is not there");
                Value::Int(index)
            }
            (Value::Seq(seq), "copy", []) if seq.kind == SeqKind::List => object.clone(),
            (Value::Dict(pairs), "get", [key, default @ ..]) if default.len() <= 1 => {
                let (is_key, value) = self.look_up(pairs, key)?;
                value.or_else(
                    is_key,
                    self.storable(default.first().cloned().unwrap_or(Value::None))?,
                )
            }
            (Value::Dict(pairs), "items" | "keys" | "values", []) => {
                let items = pairs.iter().cloned().map(|(key, value)| match name {
                    "keys" => key,
                    "values" => value,
                    _ => Value::tuple([key, value]),
                });
                Value::Seq(Seq::of(SeqKind::Iterator, items))
            }
            _ => return self.refuse(unknown),
        })
    }
}
