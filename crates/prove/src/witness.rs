//! Suggests a formula for a good move, such as `n % (m + 1)`, from examples of where one is needed.

use hashbrown::HashMap;

use crate::translate::Binder;
use crate::tuning;
use boyi_term::{Model, Node, Op, Term, subterms};

/// For a move with several binders, the formulas tried for each.
const MAX_FORMULAS_EACH: usize = 10;
const MAX_COMBINATIONS: usize = 2_000;

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Plus,
    Minus,
    Xor,
    Other(Op),
}

/// Atoms, by their index, joined by at most two operations.
#[derive(Clone, Copy)]
enum Formula {
    Atom(usize),
    Pair(Operation, usize, usize),
    /// An atom, plus or minus a pair.
    Triple(Operation, usize, (Operation, usize, usize)),
}

impl Operation {
    fn apply(self, a: i128, b: i128) -> Option<i128> {
        match self {
            Self::Plus => a.checked_add(b),
            Self::Minus => a.checked_sub(b),
            Self::Xor => Some(a ^ b),
            Self::Other(op) => op.apply(a, b),
        }
    }

    fn term(self, a: Term, b: Term) -> Term {
        match self {
            Self::Plus => a + b,
            Self::Minus => a - b,
            Self::Xor => a ^ b,
            Self::Other(op) => Term::binary(op, a, b),
        }
    }
}

impl Formula {
    fn compute<T>(
        self,
        atom: &impl Fn(usize) -> Option<T>,
        join: &impl Fn(Operation, T, T) -> Option<T>,
    ) -> Option<T> {
        match self {
            Self::Atom(a) => atom(a),
            Self::Pair(operation, a, b) => join(operation, atom(a)?, atom(b)?),
            Self::Triple(operation, a, (inner, b, c)) => {
                join(operation, atom(a)?, join(inner, atom(b)?, atom(c)?)?)
            }
        }
    }

    fn value(self, atoms: &[Option<i128>]) -> Option<i128> {
        self.compute(&|nth| atoms[nth], &Operation::apply)
    }
}

/// A position at which a move is needed, and what is known of the moves there.
struct Example {
    model: Model,
    atoms: Vec<Option<i128>>,
    /// The range of the first binder, outside which nothing need be evaluated.
    range: std::ops::Range<i128>,
    verdicts: HashMap<Vec<i128>, bool>,
}

/// A suggestion, and how many examples it fits: of those that nothing fitted before, and of all.
pub(crate) struct Suggestion {
    pub(crate) terms: Vec<Term>,
    pub(crate) score: (usize, usize),
}

/// Finds values for the binders of one move.
pub(crate) struct Finder {
    binders: Vec<Binder>,
    good: Term,
    pub(crate) atoms: Vec<Term>,
    /// Smallest first.
    formulas: Vec<Formula>,
    /// How many of them have at most one operation.
    simple: usize,
    examples: Vec<Example>,
}

impl Finder {
    /// `leading` are the terms most likely to matter, such as the numbers of the position. The
    /// `indices` of elements are no material for a formula.
    pub(crate) fn new(
        binders: Vec<Binder>,
        good: Term,
        claim: Term,
        leading: &[Term],
        indices: &[Term],
    ) -> Self {
        let variables: Vec<_> = binders.iter().map(|binder| binder.variable).collect();
        let parts = subterms(&[claim, good], |term| !term.is_unknown());
        let is_free = |&term: &Term| {
            let is_index = subterms(&[term], |part| !part.is_unknown())
                .iter()
                .any(|part| indices.contains(part));
            !term.is_condition() && !term.mentions_any(&variables) && !is_index
        };
        let mut divisors = vec![Term::int(2)];
        let mut atoms = [leading, &[0, 1, 2].map(Term::int)].concat();
        let mut has_bits = false;
        for &part in &parts {
            match &*part.node() {
                &Node::Binary(Op::Divide | Op::Remainder, _, divisor) => divisors.push(divisor),
                Node::Xor(operands) if is_free(&part) => {
                    atoms.extend(operands.iter().map(|&x| part ^ x))
                }
                Node::Xor(operands) => {
                    atoms.push(Term::xor(operands.iter().copied().filter(is_free)))
                }
                _ => {}
            }
            has_bits |= matches!(*part.node(), Node::Xor(_) | Node::Binary(Op::BitAnd, ..));
        }
        let is_plain = |term: &Term| !matches!(*term.node(), Node::Linear(..) | Node::IfElse(..));
        atoms.splice(leading.len()..leading.len(), parts.iter().copied().filter(is_plain));
        atoms.extend(
            divisors
                .iter()
                .copied()
                .chain(binders.iter().flat_map(|binder| [binder.from, binder.to - 1])),
        );
        atoms.extend(parts.iter().rev().filter(|&part| !is_plain(part)));
        let mut distinct = Vec::new();
        for atom in atoms {
            if distinct.len() < tuning::MAX_ATOMS && !distinct.contains(&atom) && is_free(&atom) {
                distinct.push(atom);
            }
        }
        let (formulas, simple) = formulas(&distinct, &divisors, has_bits);
        Self { binders, good, atoms: distinct, formulas, simple, examples: Vec::new() }
    }

    pub(crate) fn add_example(&mut self, model: &Model) {
        let mut evaluator = model.evaluator();
        let atoms = self.atoms.iter().map(|&atom| evaluator.value(atom)).collect();
        let [from, to] = [self.binders[0].from, self.binders[0].to].map(|end| evaluator.value(end));
        let range = from.unwrap_or(i128::MIN)..to.unwrap_or(i128::MAX);
        self.examples.push(Example {
            model: model.clone(),
            atoms,
            range,
            verdicts: HashMap::new(),
        });
    }

    fn fits(&mut self, example: usize, formulas: &[Formula]) -> bool {
        let Example { model, atoms, range, verdicts } = &mut self.examples[example];
        let values =
            formulas.iter().map(|formula| formula.value(atoms)).collect::<Option<Vec<_>>>();
        values.filter(|values| range.contains(&values[0])).is_some_and(|values| {
            *verdicts.entry(values).or_insert_with_key(|values| {
                model.values.extend(
                    self.binders.iter().map(|binder| binder.variable).zip(values.iter().copied()),
                );
                model.holds(self.good)
            })
        })
    }

    /// The best of `candidates` that fits the last example, and beats `best`. `is_open` says which
    /// examples nothing has fitted yet.
    fn improve(
        &mut self,
        mut best: Option<Suggestion>,
        candidates: impl Iterator<Item = Vec<Formula>>,
        is_open: &[bool],
    ) -> Option<Suggestion> {
        let (last, open) =
            (self.examples.len() - 1, is_open.iter().filter(|&&is_open| is_open).count());
        let mut order: Vec<_> = (0..=last).collect();
        order.sort_by_key(|&example| !is_open[example]);
        for formulas in candidates {
            if !self.fits(last, &formulas) {
                continue;
            }
            let (mut score, to_beat) =
                ((open, last + 1), best.as_ref().map_or((0, 0), |best| best.score));
            for &example in &order {
                if score <= to_beat {
                    break;
                }
                if !self.fits(example, &formulas) {
                    score = (score.0 - usize::from(is_open[example]), score.1 - 1);
                }
            }
            if score > to_beat {
                let term = |formula: &Formula| {
                    formula.compute(&|nth| Some(self.atoms[nth]), &|operation, a, b| {
                        Some(operation.term(a, b))
                    })
                };
                best = formulas
                    .iter()
                    .map(term)
                    .collect::<Option<_>>()
                    .map(|terms| Suggestion { terms, score });
            }
        }
        best
    }

    /// A formula that fits the last example, for a move with one binder.
    pub(crate) fn suggest(&mut self, is_open: &[bool], is_thorough: bool) -> Option<Suggestion> {
        let range = if is_thorough { self.simple..self.formulas.len() } else { 0..self.simple };
        let formulas = self.formulas[range].to_vec();
        self.improve(None, formulas.into_iter().map(|formula| vec![formula]), is_open)
    }

    pub(crate) fn has_one_binder(&self) -> bool {
        self.binders.len() == 1
    }

    /// Formulas that give `values`, which are a good move, in the last example.
    pub(crate) fn generalise(&mut self, values: &[i128], is_open: &[bool]) -> Suggestion {
        let last = self.examples.len() - 1;
        // A constant stands in as an atom of its own, where no formula gives the value.
        let constants = values.iter().map(|&value| {
            self.atoms.push(Term::int(value));
            self.examples.iter_mut().for_each(|example| example.atoms.push(Some(value)));
            Formula::Atom(self.atoms.len() - 1)
        });
        let constants: Vec<_> = constants.collect();
        let mut combinations = vec![Vec::new()];
        for (&value, constant) in values.iter().zip(constants) {
            let gives_it =
                |formula: &&Formula| formula.value(&self.examples[last].atoms) == Some(value);
            let mut seen = Vec::new();
            let is_new = |formula: &&Formula| {
                let signature: Vec<_> =
                    self.examples.iter().map(|example| formula.value(&example.atoms)).collect();
                !seen.contains(&signature) && {
                    seen.push(signature);
                    true
                }
            };
            let most = MAX_FORMULAS_EACH.min(MAX_COMBINATIONS / combinations.len());
            let options: Vec<_> = self
                .formulas
                .iter()
                .filter(gives_it)
                .filter(is_new)
                .take(most)
                .copied()
                .chain([constant])
                .collect();
            combinations = combinations
                .iter()
                .flat_map(|chosen| {
                    options.iter().map(move |&option| [&chosen[..], &[option]].concat())
                })
                .collect();
        }
        let best = self.improve(None, combinations.into_iter(), is_open);
        best.unwrap_or_else(|| Suggestion {
            terms: values.iter().map(|&value| Term::int(value)).collect(),
            score: (1, 1),
        })
    }
}

/// Every formula over `atoms`, smallest first, and how many have at most one operation.
fn formulas(atoms: &[Term], divisors: &[Term], has_bits: bool) -> (Vec<Formula>, usize) {
    let mut pairs = Vec::new();
    for (a, b) in (0..atoms.len()).flat_map(|a| (0..atoms.len()).map(move |b| (a, b))) {
        pairs.extend((a != b).then_some((Operation::Minus, a, b)));
        pairs.extend((a <= b).then_some((Operation::Plus, a, b)));
        pairs.extend((a < b && has_bits).then_some((Operation::Xor, a, b)));
    }
    for (a, b) in (0..atoms.len()).flat_map(|a| (0..atoms.len()).map(move |b| (a, b))) {
        if a != b && divisors.contains(&atoms[b]) && atoms[a].constant().is_none() {
            pairs.extend([Op::Remainder, Op::Divide].map(|op| (Operation::Other(op), a, b)));
        }
    }
    let mut formulas: Vec<_> = (0..atoms.len()).map(Formula::Atom).collect();
    formulas.extend(pairs.iter().map(|&(operation, a, b)| Formula::Pair(operation, a, b)));
    let simple = formulas.len();
    for base in
        (0..atoms.len()).filter(|&nth| atoms[nth].is_unknown() || atoms[nth] == Term::int(1))
    {
        for operation in [Operation::Minus, Operation::Plus] {
            formulas.extend(pairs.iter().map(|&pair| Formula::Triple(operation, base, pair)));
        }
    }
    (formulas, simple)
}
