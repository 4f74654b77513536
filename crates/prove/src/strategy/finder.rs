//! Suggests a formula for a good move, such as `n % (m + 1)`, from example positions that need one.
//! `boyi_term::synthesis` lists the formulas. This module chooses their *atoms*, the terms that
//! they are built from, and tests each formula. A formula *serves* an example if its move is good
//! there.

use boyi_term::synthesis::{Binary, Candidate, Grammar};
use boyi_term::{Extent, Model, Node, Op, Operator, Sort, Term, Written, subterms};
use hashbrown::HashMap;

use crate::translate::Binder;
use crate::tuning;

/// For a move with several loop variables, the most formulas tried for each variable.
const MAX_FORMULAS_EACH: usize = 10;
const MAX_COMBINATIONS: usize = 2_000;
/// Limits on the cost of a formula. An operator costs 1, a variable or the constant 0 or 1 costs 2,
/// and any other operand 3. So `SIMPLE_COST` allows one operator, and `THOROUGH_COST` two.
const SIMPLE_COST: u32 = 7;
const THOROUGH_COST: u32 = 10;
const MAX_FORMULAS: usize = 40_000;

/// The positions at which a good move is needed.
#[derive(Clone, Copy)]
pub(crate) struct Needs<'a> {
    pub(crate) models: &'a [Model],
    /// For each position, whether it is still *open*: no formula found so far gives a good move
    /// there.
    pub(crate) is_open: &'a [bool],
    /// The index of the position at which the suggested formula must give a good move.
    pub(crate) focus: usize,
}

/// At how many example positions a formula gives a good move: among those that had no formula yet,
/// and among all.
pub(crate) type Score = (usize, usize);

/// A formula for each loop variable of a move.
pub(crate) struct Suggestion {
    pub(crate) terms: Vec<Term>,
    pub(crate) score: Score,
}

/// Finds formulas for a move's loop variables, `binders`, that satisfy `good`, the condition that
/// the move achieves the claimed value.
pub(crate) struct Finder {
    pub(crate) binders: Vec<Binder>,
    good: Term,
    pub(crate) atoms: Vec<Term>,
    /// The atoms that a formula may divide by.
    divisors: Vec<Term>,
    has_bits: bool,
    /// Whether the claim divides by an unknown, which a move may have to undo by multiplying.
    has_quotient: bool,
    /// A cache of whether `good` holds, by the index of an example position and the values of the
    /// loop variables.
    verdicts: HashMap<(usize, Vec<i64>), bool>,
}

impl Finder {
    /// `leading` are the terms most likely to matter, such as the numbers of the position. No
    /// formula is made of the `unwanted` terms, such as the indices of picked elements.
    pub(crate) fn new(
        binders: Vec<Binder>,
        good: Term,
        claim: Term,
        leading: &[Term],
        unwanted: &[Term],
    ) -> Self {
        let variables: Vec<_> = binders.iter().map(|binder| binder.variable).collect();
        let parts = subterms(&[claim, good], |term| !term.is_unknown());
        let is_free = |&term: &Term| {
            let outside = subterms(&[term], |part| !part.is_unknown());
            let is_unwanted = outside.iter().any(|part| unwanted.contains(part));
            !term.is_condition() && !term.mentions_any(&variables) && !is_unwanted
        };
        let is_plain = |term: &Term| !matches!(*term.node(), Node::Linear(..) | Node::IfElse(..));
        let mut atoms = leading.to_vec();
        atoms.extend(parts.iter().copied().filter(is_plain));
        atoms.extend([0, 1, 2].map(Term::int));
        let (mut divisors, mut has_bits) = (vec![Term::int(2)], false);
        for &part in &parts {
            match *part.node() {
                Node::Binary(Op::Divide | Op::Remainder, _, divisor) => divisors.push(divisor),
                // If the move has `k * a` for a loop variable `k`, a good `k` may be some number
                // divided by `a`.
                Node::Binary(Op::Multiply, a, b) if !is_free(&part) => divisors.extend([a, b]),
                Node::Xor(ref operands) if is_free(&part) => {
                    atoms.extend(operands.iter().map(|&x| part ^ x))
                }
                Node::Xor(ref operands) => {
                    atoms.push(Term::xor(operands.iter().copied().filter(is_free)))
                }
                _ => {}
            }
            has_bits |= matches!(*part.node(), Node::Xor(_) | Node::Binary(Op::BitAnd, ..));
        }
        atoms.extend(&divisors);
        atoms.extend(binders.iter().flat_map(|binder| [binder.from, binder.to - 1]));
        atoms.extend(parts.iter().rev().filter(|&part| !is_plain(part)));
        let mut distinct = Vec::new();
        for atom in atoms {
            if distinct.len() < tuning::MAX_ATOMS && !distinct.contains(&atom) && is_free(&atom) {
                distinct.push(atom);
            }
        }
        let has_quotient = claim.parts().iter().any(
            |part| matches!(*part.node(), Node::Binary(Op::Divide, _, by) if by.constant().is_none()),
        );
        let verdicts = HashMap::new();
        Self { binders, good, atoms: distinct, divisors, has_bits, has_quotient, verdicts }
    }

    /// The formulas built from `self.atoms` that cost at most `max_cost`. Where an atom's value is
    /// missing or too large for 64 bits, it counts as 1. That may rank the formulas badly, but
    /// cannot make a proof unsound.
    fn formulas(&self, models: &[Model], max_cost: u32) -> Vec<Candidate> {
        let mut evaluators = Vec::from_iter(models.iter().map(Model::evaluator));
        let atoms = self.atoms.iter().enumerate().map(|(place, &atom)| {
            let values =
                evaluators.iter_mut().map(|evaluator| narrow(evaluator.value(atom)).unwrap_or(1));
            let is_basic = atom.is_unknown() || matches!(atom.constant(), Some(0 | 1));
            // `Grammar::enumerate` divides only by atoms whose range excludes 0, so declare the
            // divisors to be positive.
            let least = if self.divisors.contains(&atom) { 1 } else { i64::MIN };
            Candidate {
                term: Written::input(place, "atom", Sort::INTEGER),
                cost: if is_basic { 2 } else { 3 },
                extent: Extent::number(least.into(), i64::MAX.into()),
                values: values.collect(),
            }
        });
        let mut operators =
            vec![Operator::Subtract, Operator::Add, Operator::Remainder, Operator::Divide];
        operators.extend(self.has_quotient.then_some(Operator::Multiply));
        operators.extend(self.has_bits.then_some(Operator::BitXor));
        let binary = operators.into_iter().map(|operator| Binary(operator, 1)).collect();
        let grammar = Grammar { binary, keeps_constants: true, ..Grammar::default() };
        grammar.enumerate(atoms.collect(), max_cost, MAX_FORMULAS, |_| true)
    }

    fn term(&self, formula: &Candidate) -> Option<Term> {
        formula.term.simplified(&self.atoms)
    }

    fn fits(&mut self, examples: Needs, example: usize, formulas: &[&Candidate]) -> bool {
        let values = Vec::from_iter(formulas.iter().map(|formula| formula.values[example]));
        *self.verdicts.entry((example, values)).or_insert_with_key(|(_, values)| {
            let chosen =
                self.binders.iter().zip(values).map(|(binder, &x)| (binder.variable, x.into()));
            let model = examples.models[example].with(chosen);
            model.holds(self.binders[0].range()) && model.holds(self.good)
        })
    }

    /// Of the `choices` that give a good move at the position `examples.focus`, the one with the
    /// best [`Score`]. A choice has one formula for each loop variable.
    fn best<'a>(
        &mut self,
        examples: Needs,
        choices: impl Iterator<Item = Vec<&'a Candidate>>,
    ) -> Option<Suggestion> {
        let Needs { models, is_open, focus } = examples;
        let is_huge = |&atom: &Term| {
            matches!(*atom.node(), Node::Variable(..))
                && narrow(models[focus].value(atom)).is_none()
        };
        let is_focus_listed = !self.atoms.iter().any(is_huge);
        let mut order = Vec::from_iter((0..models.len()).filter(|&example| example != focus));
        order.sort_by_key(|&example| !is_open[example]);
        let open = 1 + order.iter().filter(|&&example| is_open[example]).count();
        let mut best: Option<Suggestion> = None;
        for formulas in choices {
            if is_focus_listed && !self.fits(examples, focus, &formulas) {
                continue;
            }
            let (mut score, to_beat) =
                ((open, models.len()), best.as_ref().map_or((0, 0), |best| best.score));
            for &example in &order {
                if score <= to_beat {
                    break;
                }
                if !self.fits(examples, example, &formulas) {
                    score = (score.0 - usize::from(is_open[example]), score.1 - 1);
                }
            }
            if score > to_beat
                && let Some(terms) =
                    formulas.iter().map(|formula| self.term(formula)).collect::<Option<Vec<_>>>()
                && self.serves(&models[focus], &terms)
            {
                best = Some(Suggestion { terms, score });
            }
        }
        best
    }

    fn serves(&self, model: &Model, terms: &[Term]) -> bool {
        let value = |(binder, &term): (&Binder, &Term)| Some((binder.variable, model.value(term)?));
        let values = self.binders.iter().zip(terms).map(value).collect::<Option<Vec<_>>>();
        values.is_some_and(|values| model.with(values).holds(self.good))
    }

    /// A formula that gives a good move at the position `examples.focus`, and at as many other
    /// examples as possible. `None` if there is none, or the move has several loop variables.
    pub(crate) fn suggest(&mut self, examples: Needs, is_thorough: bool) -> Option<Suggestion> {
        let [binder] = self.binders[..] else { return None };
        let formulas =
            self.formulas(examples.models, if is_thorough { THOROUGH_COST } else { SIMPLE_COST });
        let [from, to] =
            [binder.from, binder.to].map(|end| narrow(examples.models[examples.focus].value(end)));
        let is_in_range = |formula: &&Candidate| match (from, to) {
            (Some(from), Some(to)) => (from..to).contains(&formula.values[examples.focus]),
            _ => true,
        };
        self.best(examples, formulas.iter().filter(is_in_range).map(|formula| vec![formula]))
    }

    /// `values` are the loop variables of a good move at the position `examples.focus`. Finds
    /// formulas that have those values there, and that give a good move at the most other examples.
    pub(crate) fn generalise(&mut self, examples: Needs, values: &[i128]) -> Suggestion {
        // Add each value as a constant atom, in case no formula gives it.
        let known = self.atoms.len();
        self.atoms.extend(values.iter().map(|&value| Term::int(value)));
        let formulas = self.formulas(examples.models, THOROUGH_COST);
        let mut combinations = vec![Vec::new()];
        for &value in values {
            let gives_it =
                |formula: &&Candidate| i128::from(formula.values[examples.focus]) == value;
            let most = MAX_FORMULAS_EACH.min(MAX_COMBINATIONS / combinations.len().max(1));
            let options = Vec::from_iter(formulas.iter().filter(gives_it).take(most));
            let extended = |chosen: &Vec<_>| {
                Vec::from_iter(options.iter().map(|&option| [&chosen[..], &[option]].concat()))
            };
            combinations = combinations.iter().flat_map(extended).collect();
        }
        let best = self.best(examples, combinations.into_iter());
        let constants = self.atoms.split_off(known);
        best.unwrap_or(Suggestion { terms: constants, score: (1, 1) })
    }
}

/// `value` as an `i64`, if its size is below `3 * 2^60`, which leaves room to add two such numbers.
fn narrow(value: Option<i128>) -> Option<i64> {
    i64::try_from(value?).ok().filter(|value| value.unsigned_abs() < 3 << 60)
}
