//! The functions and methods of Python and of boyi that can be translated.

use std::rc::Rc;

use boyi_syntax::tree::{BinaryOp, Builtin};

use super::accumulators::Accumulator;
use super::calls::Arguments;
use super::machine::{Machine, Translated};
use super::words::code_of;
use super::{PyValue, Seq, SeqKind};
use boyi_term::{FoldOp, NO_MAXIMUM, Term};

impl Machine<'_> {
    pub(super) fn builtin(
        &mut self,
        name: Builtin,
        mut arguments: Arguments,
    ) -> Translated<PyValue> {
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

    /// Translates a call of a builtin on single values, such as `abs(x)`. `None` if `name` takes
    /// sequences, or is not known.
    fn numeric(&mut self, name: Builtin, given: &[PyValue]) -> Translated<Option<PyValue>> {
        Ok(Some(match (name, given) {
            (Builtin::Abs, [x]) => PyValue::Int(self.integer(x)?.abs()),
            (Builtin::Int, [x]) => match x.letter() {
                Some(code) => {
                    let digit = code - code_of('0');
                    self.limit(!digit.within(0, 10), "`int` of a letter that may be no digit");
                    PyValue::Int(digit)
                }
                None => self.rounded(name, x)?,
            },
            (Builtin::Floor | Builtin::Ceil | Builtin::Trunc, [x]) => self.rounded(name, x)?,
            (Builtin::Sqrt, [x]) => self.float_root(x)?,
            (Builtin::Ord, [x]) => PyValue::Int(self.need(x.letter(), "`ord` of this value")?),
            (Builtin::Chr, [x]) => {
                let code = self.integer(x)?;
                self.limit(!code.within(0, 128), "`chr` of what may be no ASCII code");
                PyValue::word(Seq::of(SeqKind::Tuple, [PyValue::Int(code)]))
            }
            (Builtin::Bool, [x]) => PyValue::Bool(self.truth(x)?),
            (Builtin::DivMod, [a, b]) => PyValue::tuple([
                self.binary(BinaryOp::FloorDiv, a, b)?,
                self.binary(BinaryOp::Mod, a, b)?,
            ]),
            (Builtin::Pow, [a, b]) => self.binary(BinaryOp::Pow, a, b)?,
            (Builtin::OperatorAdd, [a, b]) => self.binary(BinaryOp::Add, a, b)?,
            (Builtin::OperatorXor, [a, b]) => self.binary(BinaryOp::BitXor, a, b)?,
            (Builtin::ISqrt, [x]) => {
                let x = self.integer(x)?;
                self.raises_if(x.below(0), "the root of a negative number");
                PyValue::Int(x.root())
            }
            (Builtin::Score, [points]) => PyValue::Score(self.integer(points)?),
            (Builtin::Gain, [points, next]) => {
                PyValue::Gain(self.integer(points)?, Rc::new(next.clone()))
            }
            (Builtin::Move, [words, inner])
                if words.is_tuple_of(|word| {
                    matches!(word, PyValue::Int(_) | PyValue::Text(_) | PyValue::Word(_))
                }) =>
            {
                PyValue::Worded(Rc::new(inner.clone()))
            }
            _ => return Ok(None),
        }))
    }

    fn on_sequences(
        &mut self,
        name: Builtin,
        given: &[PyValue],
        named: &mut Arguments,
    ) -> Translated<PyValue> {
        let lazily = |seq: Seq| PyValue::Seq(seq.as_kind(SeqKind::Iterator));
        let (zero, one) = (Term::int(0), Term::int(1));
        Ok(match (name, given) {
            (Builtin::Range, [_] | [_, _] | [_, _, _]) => {
                let numbers =
                    given.iter().map(|x| self.integer(x)).collect::<Translated<Vec<_>>>()?;
                PyValue::Seq(match numbers[..] {
                    [to] => self.range(zero, to, one),
                    _ => self.range(numbers[0], numbers[1], numbers.get(2).copied().unwrap_or(one)),
                })
            }
            (Builtin::Len, [x]) => self.split(x, &mut |machine, x| match x {
                PyValue::Seq(seq) if seq.kind != SeqKind::Iterator => {
                    let length = machine.elements(x)?.length();
                    if seq.kind == SeqKind::Range {
                        machine.raises_if(
                            length.above(i128::from(i64::MAX)),
                            "a range too long for `len`",
                        );
                    }
                    Ok(PyValue::Int(length))
                }
                PyValue::Text(_) | PyValue::Word(_) | PyValue::Dict(_) => {
                    let elements = machine.elements(x)?;
                    Ok(PyValue::Int(elements.length()))
                }
                other => machine.refuse(format!("the length of {}", other.description())),
            })?,
            (Builtin::List, []) => PyValue::Seq(Seq::of(SeqKind::List, [])),
            (Builtin::Tuple, []) => PyValue::tuple([]),
            (Builtin::Set, []) => PyValue::Seq(self.set_of(&Seq::of(SeqKind::List, []))?),
            (Builtin::Min | Builtin::Max, [_, _, ..]) => {
                let items = given.iter().map(|item| self.storable(item.clone()));
                let items = Seq::of(SeqKind::List, items.collect::<Translated<Vec<_>>>()?);
                self.extreme(&items, name == Builtin::Max, named.take("key"), None)?
            }
            (Builtin::Zip | Builtin::Chain | Builtin::Product, _) => {
                let seqs =
                    given.iter().map(|x| self.elements(x)).collect::<Translated<Vec<_>>>()?;
                lazily(match name {
                    Builtin::Zip => self.zipped(&seqs)?,
                    Builtin::Product => self.product(&seqs, &[])?,
                    _ => seqs
                        .iter()
                        .fold(Seq::of(SeqKind::List, []), |all, more| all.followed_by(more)),
                })
            }
            (Builtin::Map, [function, x]) => {
                let seq = self.elements(x)?;
                lazily(self.map(&seq, &mut |machine, item| {
                    machine.apply(function, std::slice::from_ref(item))
                })?)
            }
            (Builtin::Filter, [test, x]) => {
                let seq = self.elements(x)?;
                lazily(self.flat_map(&seq, &mut |machine, item| {
                    let verdict = if *test == PyValue::None {
                        item.clone()
                    } else {
                        machine.apply(test, std::slice::from_ref(item))?
                    };
                    Ok(Seq::of_places(SeqKind::List, [(machine.truth(&verdict)?, item.clone())]))
                })?)
            }
            (Builtin::Reduce, [function, x, first @ ..]) if first.len() <= 1 => {
                let seq = self.elements(x)?;
                self.reduce(function, &seq, first.first())?
            }
            (Builtin::Parts, [x]) => self.split(x, &mut |machine, x| match x {
                PyValue::Sum(parts) => Ok(PyValue::Seq(parts.as_kind(SeqKind::Tuple))),
                other => Ok(PyValue::tuple([machine.storable(other.clone())?])),
            })?,
            (_, [first, rest @ ..]) => {
                // The first argument may have several possible types, and the call is translated
                // for each. That consumes the keyword arguments, so restore them each time.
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
        name: Builtin,
        first: &PyValue,
        rest: &[PyValue],
        named: &mut Arguments,
    ) -> Translated<PyValue> {
        let unknown = format!("this call of `{name}`");
        match (name, first.codes(), rest) {
            (Builtin::Put, Some(codes), [index, letter]) => {
                let code =
                    self.need(letter.letter(), "`put` of anything but a letter into a word")?;
                return self.with_element(&codes, index, &PyValue::Int(code)).map(PyValue::word);
            }
            (Builtin::Drop, Some(codes), [index]) => {
                return self.without_element(&codes, index).map(PyValue::word);
            }
            _ => {}
        }
        let seq = match first {
            PyValue::Seq(_)
            | PyValue::Sum(_)
            | PyValue::Dict(_)
            | PyValue::Text(_)
            | PyValue::Word(_) => self.elements(first)?,
            _ => return self.refuse(unknown),
        };
        let is_reversible = first.codes().is_some()
            || matches!(first, PyValue::Seq(seq) if !matches!(seq.kind, SeqKind::Set | SeqKind::Iterator));
        let (made, kind) = match (name, rest) {
            (Builtin::Sum, [] | [_]) => {
                let start = rest.first().cloned().unwrap_or(PyValue::Int(Term::int(0)));
                let total = PyValue::Int(self.integer(&start)? + self.fold(&seq, FoldOp::Sum)?);
                // With nothing to add, Python returns the start itself, even a boolean.
                return Ok(match start {
                    PyValue::Int(_) => total,
                    other => other.or_else(seq.length().at_most(0), total),
                });
            }
            (Builtin::Xor, []) => return self.fold(&seq, FoldOp::Xor).map(PyValue::Int),
            (Builtin::Any, []) => {
                return self
                    .exists(&seq, &mut |machine, item| machine.truth(item))
                    .map(PyValue::Bool);
            }
            (Builtin::All, []) => {
                return Ok(PyValue::Bool(
                    !self.exists(&seq, &mut |machine, item| Ok(!machine.truth(item)?))?,
                ));
            }
            (Builtin::Min | Builtin::Max, []) => {
                return self.extreme(
                    &seq,
                    name == Builtin::Max,
                    named.take("key"),
                    named.take("default"),
                );
            }
            (Builtin::SumOfParts, []) => return Ok(PyValue::Sum(seq)),
            (Builtin::List, []) => (seq, SeqKind::List),
            (Builtin::Tuple, []) => (seq, SeqKind::Tuple),
            (Builtin::Set | Builtin::FrozenSet, []) => (self.set_of(&seq)?, SeqKind::Set),
            (Builtin::Sorted, []) => (self.sorted(&seq, named)?, SeqKind::List),
            (Builtin::Reversed, []) if is_reversible => (self.reversed(&seq)?, SeqKind::Iterator),
            (Builtin::Enumerate, [] | [_]) => {
                let start = rest.first().cloned().or_else(|| named.take("start"));
                let start = start.map_or(Ok(Term::int(0)), |start| self.integer(&start))?;
                (self.enumerated(&seq, start)?, SeqKind::Iterator)
            }
            (Builtin::Put, [index, value]) => {
                (self.with_element(&seq, index, &self.storable(value.clone())?)?, SeqKind::Tuple)
            }
            (Builtin::Drop, [index]) => (self.without_element(&seq, index)?, SeqKind::Tuple),
            (Builtin::Combinations | Builtin::Permutations, [count]) => {
                let count =
                    self.integer(count)?.constant().and_then(|count| usize::try_from(count).ok());
                if seq.is_long() && (name, count) == (Builtin::Combinations, Some(2)) {
                    return Ok(PyValue::Seq(self.pairs(&seq)?));
                }
                let (items, count) =
                    self.need(seq.items().zip(count).filter(|_| seq.is_ordered), &unknown)?;
                (self.selections(&items, count, name == Builtin::Permutations)?, SeqKind::Iterator)
            }
            _ => return self.refuse(unknown),
        };
        Ok(PyValue::Seq(made.as_kind(kind)))
    }

    fn product(&mut self, seqs: &[Seq], chosen: &[PyValue]) -> Translated<Seq> {
        let Some((first, rest)) = seqs.split_first() else {
            return Ok(Seq::of(SeqKind::List, [PyValue::tuple(chosen.to_vec())]));
        };
        self.flat_map(first, &mut |machine, item| {
            machine.product(rest, &[chosen, std::slice::from_ref(item)].concat())
        })
    }

    /// The tuples of `count` different items, in the order of `itertools`.
    fn selections(
        &mut self,
        items: &[PyValue],
        count: usize,
        in_any_order: bool,
    ) -> Translated<Seq> {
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
            chosen.iter().map(|indices| PyValue::tuple(indices.iter().map(|&i| items[i].clone())));
        Ok(Seq::of(SeqKind::List, tuples))
    }

    fn extreme(
        &mut self,
        seq: &Seq,
        is_max: bool,
        key: Option<PyValue>,
        default: Option<PyValue>,
    ) -> Translated<PyValue> {
        let (key, sign) = (key.filter(|key| *key != PyValue::None), if is_max { 1 } else { -1 });
        let is_empty = seq.length().at_most(0);
        let are_integers = key.is_none() && seq.integers().is_some();
        let best = if seq.is_long() && are_integers {
            let signed = self
                .map(seq, &mut |machine, item| Ok(PyValue::Int(machine.integer(item)? * sign)))?;
            let greatest = self.fold(&signed, FoldOp::Max)?;
            self.limit(!is_empty & greatest.at_most(NO_MAXIMUM), "a number beyond 2^122");
            PyValue::Int(greatest * sign)
        } else {
            let (mut is_found, mut best_key, mut best) =
                (Term::truth(false), PyValue::Never, PyValue::Never);
            for (is_present, key, value) in self.keyed(seq, key.as_ref())? {
                if let (&PyValue::Int(a), &PyValue::Int(b), true) =
                    (&best, &value, are_integers && (is_found & is_present).is_true())
                {
                    best = PyValue::Int(if is_max { a.greatest(b) } else { a.least(b) });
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
        Ok(self.storable(default.unwrap_or(PyValue::Never))?.or_else(is_empty, best))
    }

    fn reduce(
        &mut self,
        function: &PyValue,
        seq: &Seq,
        first: Option<&PyValue>,
    ) -> Translated<PyValue> {
        const CONSTRUCT: &str = "this call of `functools.reduce`";
        if let Some(items) = seq.items().filter(|_| seq.is_ordered) {
            let mut items = first.cloned().into_iter().chain(items);
            let first = self.need(items.next(), CONSTRUCT)?;
            return items.try_fold(first, |total, item| self.apply(function, &[total, item]));
        }
        let ([piece], None | Some(PyValue::Int(_))) = (&seq.pieces[..], first) else {
            return self.refuse(CONSTRUCT);
        };
        let total = Term::variable("total");
        let steps = self.map(seq, &mut |machine, item| {
            machine.apply(function, &[PyValue::Int(total), item.clone()])
        })?;
        let step = self.need(steps.pieces.first().cloned(), CONSTRUCT)?;
        let (kind, share) =
            self.need(Accumulator::find(&PyValue::Int(total), &step.value, &[total]), CONSTRUCT)?;
        if first.is_none() {
            // With no initial value, `reduce` starts from the first element. Starting from 0 gives
            // the same result only for a sum or a xor of the unchanged elements.
            let pairs: Vec<_> = piece
                .binders
                .iter()
                .zip(&step.binders)
                .map(|(a, b)| (a.variable, b.variable))
                .collect();
            let is_plain =
                piece.value.map(&mut |term| term.substitute(&pairs)) == PyValue::Int(share);
            self.need(
                (is_plain && matches!(kind, Accumulator::Sum | Accumulator::Xor)).then_some(()),
                CONSTRUCT,
            )?;
            self.raises_if(seq.length().at_most(0), "a `reduce` of nothing");
        }
        let result =
            self.accumulate(kind, first.unwrap_or(&PyValue::Int(Term::int(0))), &step, share);
        self.need(result, CONSTRUCT)
    }
}
