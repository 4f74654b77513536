//! From a written term to its normal form.

use crate::subroutine::Instruction;
use crate::{Column, Each, Fold, FoldOp, Node, Op, Operator, Origin, Subroutine, Term};

/// A power or a shift by a greater constant is left alone.
const MAX_EXPONENT: i128 = 120;

/// What an input stands for in a normal form.
#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    /// An integer, a letter's code or a condition.
    Number(Term),
    /// A list, or the codes of a word.
    List {
        /// Its elements.
        column: Column,
        /// How many there are, which is not negative.
        length: Term,
    },
}

/// A sequence as a function of the place.
#[derive(Clone)]
struct Sequence {
    /// The variable for the place, from 0 up to `length`.
    place: Term,
    length: Term,
    /// The item at that place, or its columns if it is a pair.
    item: Vec<Term>,
    /// Whether the item has passed every filter.
    is_kept: Term,
}

#[derive(Clone)]
enum Lowered {
    Number(Term),
    Sequence(Sequence),
}

impl Term {
    /// The normal form that has its value wherever it has one, with `inputs` in place of its inputs.
    /// `None` if it loops, recurses, sorts, or does something else that no normal form can say.
    /// The items of a minimum or maximum must be nearer to 0 than [`NO_MAXIMUM`](crate::NO_MAXIMUM).
    pub fn simplified(self, inputs: &[Meaning]) -> Option<Self> {
        Simplifier { inputs, locals: Vec::new() }.number(self)
    }
}

fn as_integer(term: Term) -> Term {
    if term.is_condition() { term.count() } else { term }
}

/// The place at which Python's slice bound `bound` cuts a sequence of `length` items.
fn cut(bound: Term, length: Term) -> Term {
    bound.below(0).if_else((length + bound).greatest(0), bound.least(length))
}

impl Sequence {
    fn new(length: Term, item: impl FnOnce(Term) -> Vec<Term>) -> Self {
        let place = Term::variable("i");
        Self { place, length, item: item(place), is_kept: Term::truth(true) }
    }

    /// The same with a new variable, so that a loop over it can run inside another loop over it.
    fn renamed(self) -> Self {
        let new = Self::new(self.length, |place| self.at(place));
        Self { is_kept: self.is_kept.replace(self.place, new.place), ..new }
    }

    /// Itself, unless a filter has made the places of its items unknown.
    fn unfiltered(self) -> Option<Self> {
        self.is_kept.is_true().then_some(self)
    }

    fn at(&self, place: Term) -> Vec<Term> {
        self.item.iter().map(|column| column.replace(self.place, place)).collect()
    }

    fn only(&self) -> Option<Term> {
        if let [item] = self.item[..] { Some(item) } else { None }
    }

    /// The fold of `element`, which is about the item. A short constant length is written out.
    fn fold(&self, op: FoldOp, element: Term) -> Term {
        let element = self.is_kept.if_else(as_integer(element), op.identity());
        if let Some(length @ 1..=16) = self.length.constant() {
            let at = |place: i128| element.replace(self.place, place.into());
            return (1..length).fold(at(0), |all, place| op.combine(all, at(place)));
        }
        let body = element.replace(self.place, Term::index());
        Fold { op, from: Term::int(0), to: self.length, holes: Vec::new(), body }.term()
    }

    fn count(&self, condition: Term) -> Term {
        self.fold(FoldOp::Sum, condition)
    }
}

struct Simplifier<'a> {
    inputs: &'a [Meaning],
    locals: Vec<(Term, Lowered)>,
}

impl Simplifier<'_> {
    fn number(&mut self, term: Term) -> Option<Term> {
        if let Lowered::Number(number) = self.lower(term)? { Some(number) } else { None }
    }

    fn integer(&mut self, term: Term) -> Option<Term> {
        self.number(term).map(as_integer)
    }

    fn sequence(&mut self, term: Term) -> Option<Sequence> {
        if let Lowered::Sequence(sequence) = self.lower(term)? { Some(sequence) } else { None }
    }

    fn lower(&mut self, term: Term) -> Option<Lowered> {
        if let Some(local) = self.locals.iter().rfind(|local| local.0 == term) {
            return Some(local.1.clone());
        }
        Some(match term.node() {
            Node::Variable(variable) => match variable.origin {
                Origin::Input(place) => match *self.inputs.get(place)? {
                    Meaning::Number(number) => Lowered::Number(number),
                    Meaning::List { column, length } => {
                        Lowered::Sequence(Sequence::new(length, |i| vec![Term::at(column, i)]))
                    }
                },
                Origin::Unknown(_) => Lowered::Number(term),
                Origin::Local => return None,
            },
            Node::Letter(code) => Lowered::Number(Term::int((*code).into())),
            Node::Each(each) => Lowered::Sequence(self.each(each)?),
            Node::Reduce(_) => return None,
            Node::Call(subroutine, arguments) => {
                Lowered::Number(self.call(*subroutine, arguments)?)
            }
            Node::Apply(operator, operands) if term.sort().is_sequence() => {
                Lowered::Sequence(self.making_sequence(*operator, operands)?)
            }
            Node::Apply(operator, operands) if operands.iter().any(|x| x.sort().is_sequence()) => {
                Lowered::Number(self.of_sequence(*operator, operands)?)
            }
            Node::Apply(operator, operands) => {
                Lowered::Number(self.of_numbers(*operator, operands)?)
            }
            node => {
                let children: Option<Vec<_>> =
                    node.children().iter().map(|&x| self.number(x)).collect();
                let mut children = children?.into_iter();
                Lowered::Number(term.map_children(&mut |child| children.next().unwrap_or(child)))
            }
        })
    }

    fn each(&mut self, each: &Each) -> Option<Sequence> {
        let mut result = self.sequence(each.items)?.renamed();
        if result.item.len() != each.variables.len() {
            return None;
        }
        let outer = self.locals.len();
        let values = result.item.iter().map(|&column| Lowered::Number(column));
        self.locals.extend(each.variables.iter().copied().zip(values));
        let (condition, body) = (self.number(each.condition), self.number(each.body));
        self.locals.truncate(outer);
        result.is_kept = result.is_kept & condition?;
        result.item = vec![body?];
        Some(result)
    }

    fn call(&mut self, subroutine: Subroutine, arguments: &[Term]) -> Option<Term> {
        let values: Option<Vec<_>> = arguments.iter().map(|&x| self.lower(x)).collect();
        let locals = subroutine.parameters().iter().copied().zip(values?).collect();
        Simplifier { inputs: &[], locals }.returned(&subroutine.body()?.0, None)
    }

    /// What `instructions` return, or `otherwise` where they come to their end.
    fn returned(&mut self, instructions: &[Instruction], otherwise: Option<Term>) -> Option<Term> {
        let Some((first, rest)) = instructions.split_first() else { return otherwise };
        match first {
            Instruction::Declare { variable, value } => {
                let value = self.lower(*value)?;
                self.locals.push((*variable, value));
                let result = self.returned(rest, otherwise);
                self.locals.pop();
                result
            }
            Instruction::Branch { condition, then, otherwise: other } => {
                // Where that is `None`, only a branch that returns on every way has a value.
                let after = self.returned(rest, otherwise);
                let (then, other) =
                    (self.returned(&then.0, after)?, self.returned(&other.0, after)?);
                Some(self.number(*condition)?.if_else(then, other))
            }
            Instruction::Give(value) => self.number(*value),
            _ => None,
        }
    }

    fn of_numbers(&mut self, operator: Operator, operands: &[Term]) -> Option<Term> {
        use Operator::*;
        let values: Vec<_> = operands.iter().map(|&x| self.number(x)).collect::<Option<_>>()?;
        let (first, last) = (values[0], values[values.len() - 1]);
        let are_truths = first.is_condition() && last.is_condition();
        let (a, b) = (as_integer(first), as_integer(last));
        let exponent = b.constant().filter(|exponent| (0..=MAX_EXPONENT).contains(exponent));
        Some(match operator {
            Not => !first,
            And | Min if are_truths => first & last,
            Or | Max if are_truths => first | last,
            Choose if values[1].is_condition() && last.is_condition() => {
                first.if_else(values[1], last)
            }
            Choose => first.if_else(as_integer(values[1]), b),
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Divide => a.quotient(b),
            Remainder => a.remainder(b),
            Min => a.least(b),
            Max => a.greatest(b),
            BitAnd => Term::binary(Op::BitAnd, a, b),
            BitOr => a.bit_or(b),
            BitXor => a ^ b,
            Negate => -a,
            Abs => a.abs(),
            Root => a.root(),
            Equal => a.equals(b),
            Unequal => a.differs(b),
            Below => a.below(b),
            AtMost => a.at_most(b),
            Above => a.above(b),
            AtLeast => a.at_least(b),
            Power if exponent.is_some() => (0..exponent?).fold(Term::int(1), |power, _| power * a),
            ShiftLeft if exponent.is_some() => a * (1 << exponent?),
            ShiftRight if exponent.is_some() => a.quotient(1 << exponent?),
            _ => operator.on_integers(a.constant()?, b.constant()?)?.into(),
        })
    }

    fn of_sequence(&mut self, operator: Operator, operands: &[Term]) -> Option<Term> {
        use Operator::*;
        let (list, other) = match (operator, operands) {
            (Among, &[item, list]) => (list, item),
            _ => (operands[0], operands[operands.len() - 1]),
        };
        let items = self.sequence(list)?.renamed();
        let item = items.only()?;
        Some(match operator {
            Length if items.is_kept.is_true() => items.length,
            Length => items.count(Term::truth(true)),
            Item => items.unfiltered()?.at(self.integer(other)?)[0],
            Back => items.clone().unfiltered()?.at(items.length - self.integer(other)?)[0],
            Sum => items.fold(FoldOp::Sum, item),
            XorAll => items.fold(FoldOp::Xor, item),
            Any | Maximum if item.is_condition() => items.count(item).above(0),
            All | Minimum if item.is_condition() => items.count(!item).at_most(0),
            Maximum => items.fold(FoldOp::Max, item),
            Minimum => -items.fold(FoldOp::Max, -item),
            Count => items.count(as_integer(item).equals(self.integer(other)?)),
            Among => {
                let is_it = as_integer(item).equals(self.integer(other)?);
                items.count(is_it).above(0)
            }
            Equal | Unequal => {
                let (a, b) = (items.unfiltered()?, self.sequence(other)?.unfiltered()?);
                let other_item = b.only()?.replace(b.place, a.place);
                let differences = a.count(as_integer(item).differs(as_integer(other_item)));
                let are_equal = a.length.equals(b.length) & differences.at_most(0);
                if operator == Equal { are_equal } else { !are_equal }
            }
            _ => return None,
        })
    }

    fn making_sequence(&mut self, operator: Operator, operands: &[Term]) -> Option<Sequence> {
        use Operator::*;
        if let List(_) = operator {
            let items: Vec<_> = operands.iter().map(|&x| self.number(x)).collect::<Option<_>>()?;
            let (&last, earlier) = items.split_last()?;
            return Some(Sequence::new(Term::int(items.len() as i128), |i| {
                let choose = |rest, (place, &item)| i.equals(place as i128).if_else(item, rest);
                vec![earlier.iter().enumerate().rfold(last, choose)]
            }));
        }
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        if operator == Range {
            let (from, to) = (self.integer(first)?, self.integer(last)?);
            return Some(Sequence::new((to - from).greatest(0), |i| vec![from + i]));
        }
        let a = self.sequence(first)?.unfiltered()?;
        Some(match operator {
            Reversed => Sequence::new(a.length, |i| a.at(a.length - 1 - i)),
            Take => Sequence::new(cut(self.integer(last)?, a.length), |i| a.at(i)),
            Skip => {
                let bound = self.integer(last)?;
                let from = if bound.bounds().lo >= 0 { bound } else { cut(bound, a.length) };
                Sequence::new((a.length - from).greatest(0), |i| a.at(from + i))
            }
            Every => {
                let step = self.integer(last)?;
                Sequence::new((a.length + step - 1).quotient(step), |i| a.at(i * step))
            }
            Enumerate => Sequence::new(a.length, |i| vec![i, a.at(i)[0]]),
            Zip => {
                let b = self.sequence(last)?.unfiltered()?;
                Sequence::new(a.length.least(b.length), |i| vec![a.at(i)[0], b.at(i)[0]])
            }
            _ => return None,
        })
    }
}
