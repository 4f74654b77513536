//! The exact value of a term.

mod instructions;

use hashbrown::HashMap;

use crate::{
    Datum, Each, Fold, FoldOp, Model, Node, Operator, Origin, Reduce, Subroutine, Term, Variable,
};

/// The most steps that one evaluation may take. A step is an item of a sequence, a round of a loop
/// or a call.
const MAX_STEPS: u64 = 100_000_000;

/// The arguments on which a term is evaluated: a value for each variable that
/// [`Written::input`](crate::Written::input) made.
pub trait Inputs {
    /// The argument with index `place`.
    fn input(&self, place: usize) -> Option<Datum>;
}

impl<T: Clone + Into<Datum>> Inputs for [T] {
    fn input(&self, place: usize) -> Option<Datum> {
        self.get(place).cloned().map(Into::into)
    }
}

impl<T: Clone + Into<Datum>, const N: usize> Inputs for [T; N] {
    fn input(&self, place: usize) -> Option<Datum> {
        self[..].input(place)
    }
}

impl<T: Clone + Into<Datum>> Inputs for Vec<T> {
    fn input(&self, place: usize) -> Option<Datum> {
        self[..].input(place)
    }
}

impl Term {
    /// Evaluates the term. `None` if it overflows 128 bits, would raise in Python, takes more than
    /// 10^8 steps, or nests more than 200 calls.
    pub fn evaluate(self, inputs: &[Datum]) -> Option<Datum> {
        self.evaluate_within(inputs, MAX_STEPS)
    }

    /// Like [`evaluate`](Self::evaluate), but gives up after `steps` steps. Each item of a
    /// sequence, round of a loop and call is one step.
    pub fn evaluate_within(self, inputs: &[Datum], steps: u64) -> Option<Datum> {
        Interpreter { steps, ..Interpreter::new(inputs) }.datum(self)
    }

    /// Like [`evaluate`](Self::evaluate), for a term whose value is a single number.
    #[inline]
    pub fn integer(self, inputs: &(impl Inputs + ?Sized)) -> Option<i128> {
        self.constant().or_else(|| Interpreter::new(inputs).integer(self))
    }
}

/// The numbers of a list literal whose items are all constants. This shortcut is far faster on a
/// long table than evaluating each item.
fn literal_list(operator: Operator, operands: &[Term]) -> Option<Vec<i128>> {
    let constants = operands.iter().map(|operand| operand.constant());
    (operator == Operator::List(crate::Sort::INTEGER)).then(|| constants.collect())?
}

/// The values of the variables (`model`), and a cache of the terms evaluated with them. Normal
/// forms share so many subterms that evaluating each occurrence could take exponential time.
struct Memory<'a> {
    model: &'a Model,
    known: HashMap<Term, Option<i128>>,
    /// The cache for terms that contain a fold's index. It is cleared whenever the index changes.
    at_index: HashMap<Term, Option<i128>>,
}

impl Memory<'_> {
    fn values_like(&mut self, term: Term) -> &mut HashMap<Term, Option<i128>> {
        if term.has_index() { &mut self.at_index } else { &mut self.known }
    }
}

/// The state of one evaluation.
pub(crate) struct Interpreter<'a, I: ?Sized> {
    inputs: &'a I,
    memory: Option<Box<Memory<'a>>>,
    /// The local variables, the newest last.
    locals: Vec<(Term, Datum)>,
    /// The running subroutines, each with the place of its first parameter in `locals`.
    calls: Vec<(Subroutine, usize)>,
    /// The index of each enclosing fold, the nearest last.
    indices: Vec<i128>,
    pub(crate) steps: u64,
}

impl<'a> Interpreter<'a, [i128]> {
    pub(crate) fn in_model(model: &'a Model) -> Self {
        let memory = Memory { model, known: HashMap::new(), at_index: HashMap::new() };
        Self { memory: Some(Box::new(memory)), ..Self::new(&[]) }
    }
}

impl<'a, I: Inputs + ?Sized> Interpreter<'a, I> {
    fn new(inputs: &'a I) -> Self {
        let (locals, calls, indices) = (Vec::new(), Vec::new(), Vec::new());
        Self { inputs, memory: None, locals, calls, indices, steps: MAX_STEPS }
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps = self.steps.checked_sub(steps as u64)?;
        Some(())
    }

    pub(crate) fn integer(&mut self, term: Term) -> Option<i128> {
        // Do not cache while local variables are in scope, since a term's value then changes with
        // them.
        let Some(memory) = self.memory.as_mut().filter(|_| self.locals.is_empty()) else {
            return self.compute(term);
        };
        if let Some(&known) = memory.values_like(term).get(&term) {
            return known;
        }
        let value = memory.model.values.get(&term).copied().or_else(|| self.compute(term));
        self.memory.as_mut()?.values_like(term).insert(term, value);
        value
    }

    fn holds(&mut self, condition: Term) -> Option<bool> {
        Some(self.integer(condition)? != 0)
    }

    fn compute(&mut self, term: Term) -> Option<i128> {
        match term.node() {
            Node::Linear(constant, parts) => parts.iter().try_fold(*constant, |total, part| {
                total.checked_add(self.integer(part.0)?.checked_mul(part.1)?)
            }),
            Node::Truth(value) => Some((*value).into()),
            Node::Letter(code) => Some((*code).into()),
            Node::Variable(variable) => match self.place_of(term) {
                Some(place) => self.locals[place].1.int(),
                None => self.outer(term, variable)?.int(),
            },
            Node::Apply(operator, operands) => self.applied_to_numbers(*operator, operands),
            Node::Each(_) => None,
            Node::Reduce(reduce) => self.reduce(reduce)?.int(),
            Node::Call(subroutine, arguments) => self.call(*subroutine, arguments)?.int(),
            Node::Index => self.indices.last().copied(),
            Node::OuterIndex(level) => self.indices.iter().rev().nth(*level as usize).copied(),
            Node::At(column, index) => {
                let index = usize::try_from(self.integer(*index)?).ok();
                let list = self.memory.as_ref()?.model.lists.get(column)?;
                Some(index.and_then(|index| list.get(index)).copied().unwrap_or(0))
            }
            Node::IfElse(condition, a, b) => {
                let chosen = if self.holds(*condition)? { a } else { b };
                self.integer(*chosen)
            }
            Node::Binary(op, a, b) => op.apply(self.integer(*a)?, self.integer(*b)?),
            Node::Root(x) => Some(self.integer(*x)?.max(0).isqrt()),
            Node::Xor(operands) => operands.iter().try_fold(0, |x, &y| Some(x ^ self.integer(y)?)),
            Node::Fold(fold) => self.fold(fold),
            Node::Not(condition) => Some(1 - self.integer(*condition)?),
            Node::All(conditions) => self.decided_by(0, conditions),
            Node::Any(conditions) => self.decided_by(1, conditions),
            Node::AtMostZero(x) => Some((self.integer(*x)? <= 0).into()),
            Node::IsZero(x) => Some((self.integer(*x)? == 0).into()),
        }
    }

    fn datum(&mut self, term: Term) -> Option<Datum> {
        if !term.sort().is_sequence() {
            return self.integer(term).map(Datum::Int);
        }
        match term.node() {
            Node::Variable(variable) => match self.place_of(term) {
                Some(place) => Some(self.locals[place].1.clone()),
                None => self.outer(term, variable),
            },
            Node::Apply(operator, operands) => self.applied(*operator, operands),
            Node::Each(each) => self.each(each),
            Node::Reduce(reduce) => self.reduce(reduce),
            Node::Call(subroutine, arguments) => self.call(*subroutine, arguments),
            _ => None,
        }
    }

    /// The index of `variable` in `locals`. Inside a subroutine, only its own variables are found.
    fn place_of(&self, variable: Term) -> Option<usize> {
        let first = self.calls.last().map_or(0, |call| call.1);
        Some(first + self.locals[first..].iter().rposition(|local| local.0 == variable)?)
    }

    /// The value of a variable that is not local.
    fn outer(&self, term: Term, variable: &Variable) -> Option<Datum> {
        match (variable.origin, &self.memory) {
            _ if !self.calls.is_empty() => None,
            (_, Some(memory)) => memory.model.values.get(&term).copied().map(Datum::Int),
            (Origin::Input(place), None) => self.inputs.input(place),
            (Origin::Unknown(_) | Origin::Local, None) => None,
        }
    }

    /// The common operators on numbers, without wrapping each number in a [`Datum`].
    fn applied_to_numbers(&mut self, operator: Operator, operands: &[Term]) -> Option<i128> {
        let is_number = |operand: Term| !operand.sort().is_sequence();
        match (operator, operands) {
            (Operator::And, &[a, b]) => Some((self.holds(a)? && self.holds(b)?).into()),
            (Operator::Or, &[a, b]) => Some((self.holds(a)? || self.holds(b)?).into()),
            (_, &[a]) if is_number(a) => operator.on_integers(self.integer(a)?, 0),
            (_, &[a, b]) if is_number(a) && is_number(b) => {
                operator.on_integers(self.integer(a)?, self.integer(b)?)
            }
            _ => self.applied(operator, operands)?.int(),
        }
    }

    fn applied(&mut self, operator: Operator, operands: &[Term]) -> Option<Datum> {
        let value = match *operands {
            [condition, a, b] if operator == Operator::Choose => {
                let chosen = if self.holds(condition)? { a } else { b };
                return self.datum(chosen);
            }
            [a] => self.computed(operator, [a])?,
            [a, b] => self.computed(operator, [a, b])?,
            _ if let Some(numbers) = literal_list(operator, operands) => numbers.into(),
            _ => operator.compute(&self.data(operands)?)?,
        };
        if operator != Operator::Item {
            self.spend(value.length().unwrap_or(0))?;
        }
        Some(value)
    }

    fn computed<const N: usize>(&mut self, operator: Operator, terms: [Term; N]) -> Option<Datum> {
        let mut operands = [const { Datum::Int(0) }; N];
        for (operand, term) in operands.iter_mut().zip(terms) {
            *operand = self.datum(term)?;
        }
        if !matches!(operator, Operator::Item | Operator::Back | Operator::Length) {
            self.spend(operands.iter().filter_map(Datum::length).sum())?;
        }
        operator.compute(&operands)
    }

    fn data(&mut self, terms: &[Term]) -> Option<Vec<Datum>> {
        terms.iter().map(|&term| self.datum(term)).collect()
    }

    fn each(&mut self, each: &Each) -> Option<Datum> {
        let (mut numbers, mut rows) = (Vec::new(), Vec::new());
        self.for_each(&each.variables, each.items, |interpreter| {
            if each.condition.is_true() || interpreter.holds(each.condition)? {
                match interpreter.datum(each.body)? {
                    Datum::Int(number) => numbers.push(number),
                    row => rows.push(row),
                }
            }
            Some(None)
        })?;
        Some(if each.body.sort().is_sequence() { rows.into() } else { numbers.into() })
    }

    fn reduce(&mut self, reduce: &Reduce) -> Option<Datum> {
        let mut result = Some(self.datum(reduce.start)?);
        self.for_each(&reduce.variables, reduce.items, |interpreter| {
            interpreter.locals.push((reduce.accumulator, result.take()?));
            result = interpreter.datum(reduce.step);
            interpreter.locals.pop();
            result.is_some().then_some(None)
        })?;
        result
    }

    /// The conjunction if `decisive` is 0, and the disjunction if it is 1. An operand equal to
    /// `decisive` settles the result, even if another operand has no value.
    fn decided_by(&mut self, decisive: i128, conditions: &[Term]) -> Option<i128> {
        let mut result = Some(1 - decisive);
        for &condition in conditions {
            match self.integer(condition) {
                Some(value) if value == decisive => return Some(decisive),
                Some(_) => {}
                None => result = None,
            }
        }
        result
    }

    fn fold(&mut self, fold: &Fold) -> Option<i128> {
        let (from, to) = (self.integer(fold.from)?, self.integer(fold.to)?);
        let holes: Vec<_> = fold.holes.iter().map(|&h| self.integer(h)).collect::<Option<_>>()?;
        self.spend(to.checked_sub(from)?.max(0).try_into().ok()?)?;
        let outer = self.memory.as_mut().map(|memory| std::mem::take(&mut memory.at_index));
        let mut indices = (from..to).filter(|index| !holes.contains(index));
        let value = indices.try_fold(fold.op.identity(), |total, index| {
            if let Some(memory) = &mut self.memory {
                memory.at_index.clear();
            }
            self.indices.push(index);
            let element = self.integer(fold.body);
            self.indices.pop();
            match fold.op {
                FoldOp::Sum => total.checked_add(element?),
                FoldOp::Xor => Some(total ^ element?),
                FoldOp::Max => Some(total.max(element?)),
            }
        });
        if let (Some(memory), Some(outer)) = (&mut self.memory, outer) {
            memory.at_index = outer;
        }
        value
    }
}
