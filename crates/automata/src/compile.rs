//! Compiles a condition on natural numbers to the automaton that accepts the numbers which satisfy
//! it.
//!
//! `and` and `or` become product automata, and linear comparisons have automata of their own. Any
//! other operation, such as `x % 3`, is removed from the condition, innermost first. Either each of
//! its few values becomes a case, or a new variable stands for its value and is projected away
//! afterwards.

use boyi_term::{Node, Ranges, Term, subterms};
use hashbrown::HashMap;

use crate::automaton::Automaton;
use crate::linear::{self, Relation};
use crate::numeration::Numeration;
use crate::operation::{Operation, operands, without_square};
use crate::surd;
use crate::work::{Error, Result, Steps};

/// A condition whose operations nest deeper than this is assumed to be an unrolled loop.
const MAX_SHALLOW_DEPTH: u32 = 4;
/// `x % m` is compiled as one case for each remainder if `m` is at most this. The automaton then
/// need not read an extra variable for the remainder.
const MAX_SPLIT_MODULUS: i128 = 4;
/// An unrolled loop is compiled as one case for each result, if its results fit in this many bits
/// with their sign.
const MAX_SPLIT_BITS: u32 = 6;
/// From this size on, division by a power of the base is done one digit at a time. In base 2, the
/// remainder by a larger power of two is taken with a bit mask.
const MAX_DIRECT_DIVISOR: i128 = 16;
/// The steps charged for rewriting one node of a term.
pub(crate) const STEPS_PER_NODE: usize = 150;

/// Turns conditions into automata. Every variable stands for a natural number.
pub struct Compiler<'a> {
    pub(crate) numeration: Numeration,
    /// What its work is counted against.
    pub steps: &'a Steps<'a>,
    sets: HashMap<Term, Automaton>,
    depths: HashMap<Term, u32>,
    /// Variables for intermediate values. They are reused, so that the rounds of an unrolled loop
    /// give equal terms, which `sets` compiles only once.
    spare: Vec<Term>,
    /// For each `radicand` met so far, the automaton of the pairs `(x, isqrt(radicand * x * x))`.
    surds: HashMap<i128, Automaton>,
}

/// `-1 - x` if `is_negative`, and else `x`. Automata read only natural numbers, so a negative
/// integer is represented by a natural `x`: -1 by 0, -2 by 1, and so on.
pub(crate) fn flipped(x: Term, is_negative: bool) -> Term {
    if is_negative { -x - 1 } else { x }
}

impl<'a> Compiler<'a> {
    /// For numbers written in `numeration`.
    pub fn new(numeration: Numeration, steps: &'a Steps<'a>) -> Self {
        let (sets, depths, surds) = Default::default();
        Self { numeration, steps, sets, depths, spare: Vec::new(), surds }
    }

    /// The function of no variables that gives `output`.
    pub fn constant(&self, output: u64) -> Result<Automaton> {
        Automaton::constant(self.numeration, &[], output, self.steps)
    }

    /// `count` variables that occur in none of `terms`.
    pub(crate) fn variables_outside(&mut self, terms: &[Term], count: usize) -> Vec<Term> {
        let taken = subterms(terms, |_| true);
        let mut free = Vec::from_iter(self.spare.iter().copied().filter(|x| !taken.contains(x)));
        while free.len() < count {
            self.spare.push(Term::variable("x"));
            free.extend(self.spare.last());
        }
        free.truncate(count);
        free
    }

    /// The naturals at which `condition` holds.
    pub fn set(&mut self, condition: Term) -> Result<Automaton> {
        let condition = match self.numeration {
            Numeration::Base(base) => digit_by_digit(condition, base.into(), &mut HashMap::new()),
            Numeration::Metallic(_) => condition,
        };
        self.by_cases(condition, &[])
    }

    /// The naturals at which `condition` holds for some integers in place of `bound`.
    pub fn exists(&mut self, bound: &[Term], condition: Term) -> Result<Automaton> {
        let mut bound = bound.to_vec();
        bound.retain(|&variable| condition.mentions(variable));
        // If an equation determines a bound variable, substitute its value. The automaton then has
        // one number fewer to read.
        for (equation, &variable) in
            condition.conjuncts().iter().flat_map(|c| bound.iter().map(move |v| (c, v)))
        {
            let Node::IsZero(gap) = *equation.node() else { continue };
            let mut values = [variable - gap, variable + gap].into_iter();
            if let Some(value) = values.find(|value| !value.mentions(variable)) {
                return self.exists(&bound, condition.replace(variable, value));
            }
        }
        let mut free = condition.symbols();
        free.retain(|symbol| !bound.contains(symbol));
        let naturals = Term::all(free.iter().map(|variable| variable.at_least(0)));
        let mut found = self.constant(0)?;
        for (case, _) in sign_cases(condition, naturals, &bound)? {
            let mut set = self.set(case)?;
            for &variable in bound.iter().rev() {
                set = set.project(variable, self.steps)?;
            }
            found = found.join(&set, self.steps)?;
        }
        Ok(found)
    }

    /// The automaton of `function(arguments)`, with one argument for each variable that `function`
    /// reads. Its output is 0 where an argument is negative.
    pub fn apply(&mut self, function: &Automaton, arguments: &[Term]) -> Result<Automaton> {
        let mut tracks = self.variables_outside(arguments, arguments.len());
        for (nth, &argument) in arguments.iter().enumerate() {
            if matches!(*argument.node(), Node::Variable(..)) && !tracks.contains(&argument) {
                tracks[nth] = argument;
            }
        }
        let mut result = function.renamed(&tracks);
        for (&track, &argument) in tracks.iter().zip(arguments).filter(|pair| pair.0 != pair.1) {
            let is_argument = self.set(track.equals(argument))?;
            result = result.within(&is_argument, self.steps)?.project(track, self.steps)?;
        }
        Ok(result)
    }

    /// How deeply the operations of `term` nest.
    fn depth(&mut self, term: Term) -> u32 {
        if let Some(&known) = self.depths.get(&term) {
            return known;
        }
        let below = operands(term).into_iter().map(|operand| self.depth(operand)).max();
        let depth = below.unwrap_or(0) + u32::from(Operation::of(term).is_some());
        self.depths.insert(term, depth);
        depth
    }

    /// Compiles `condition`, first splitting it by cases on each subterm in `pending`.
    fn by_cases(&mut self, condition: Term, pending: &[Term]) -> Result<Automaton> {
        if let Some(known) = self.sets.get(&condition) {
            return Ok(known.clone());
        }
        let parts = condition.parts();
        self.steps.spend(parts.len() * STEPS_PER_NODE)?;
        let set = match pending.iter().position(|part| parts.contains(part)) {
            Some(nth) => self.take_out(condition, pending[nth], &pending[nth + 1..])?,
            None => self.by_structure(condition)?,
        };
        self.sets.insert(condition, set.clone());
        Ok(set)
    }

    fn by_structure(&mut self, condition: Term) -> Result<Automaton> {
        if let Some(linear) = without_square(condition) {
            return self.set(linear);
        }
        let (depth, steps) = (self.depth(condition), self.steps);
        let atom = |sum: Term, relation| {
            let (constant, parts) = sum.linear();
            linear::atom(self.numeration, constant, &parts, relation, steps)
        };
        match *condition.node() {
            Node::IsZero(sum) if depth == 0 => atom(sum, Relation::IsZero),
            Node::AtMostZero(sum) if depth == 0 => atom(sum, Relation::AtMostZero),
            Node::Truth(holds) => self.constant(holds.into()),
            Node::Not(opposite) => self.by_cases(opposite, &[])?.map(|holds| holds ^ 1, steps),
            Node::All(ref conditions) if depth <= MAX_SHALLOW_DEPTH => {
                let mut sets = Vec::new();
                for &condition in conditions {
                    sets.push(self.by_cases(condition, &[])?);
                }
                sets.sort_by_key(|set| (set.tracks.len(), set.size()));
                sets.iter().try_fold(self.constant(1)?, |all, set| all.within(set, steps))
            }
            // Compile an unrolled loop apart from the conditions on other variables, so that its
            // automata read only the loop's own variables.
            Node::All(ref conditions)
                if let Some((inner, outer)) = self.split_off_loop(conditions) =>
            {
                self.by_cases(inner, &[])?.within(&self.by_cases(outer, &[])?, steps)
            }
            Node::Any(ref conditions) if depth <= MAX_SHALLOW_DEPTH => {
                conditions.iter().try_fold(self.constant(0)?, |any, &condition| {
                    any.join(&self.by_cases(condition, &[])?, steps)
                })
            }
            _ => {
                let pending = self.innermost(condition);
                let (&first, rest) =
                    pending.split_first().ok_or(Error::Unsupported("this test"))?;
                self.take_out(condition, first, rest)
            }
        }
    }

    /// Splits `conditions` into two conjunctions: those that use only the variables of deeply
    /// nested ones, and the rest. `None` if there is no rest.
    fn split_off_loop(&mut self, conditions: &[Term]) -> Option<(Term, Term)> {
        let loops = conditions.iter().copied().filter(|&part| self.depth(part) > MAX_SHALLOW_DEPTH);
        let symbols = Term::all(loops).symbols();
        let keeps_to_them = |part: &&Term| part.symbols().iter().all(|own| symbols.contains(own));
        let (inner, outer): (Vec<_>, Vec<_>) = conditions.iter().partition(keeps_to_them);
        (!outer.is_empty()).then(|| (Term::all(inner), Term::all(outer)))
    }

    /// The subterms of `condition` to split by cases next.
    ///
    /// For an unrolled loop, those are its first round: the values that it passes on, and then its
    /// tests. The rest of the condition depends only on the new values, so the rounds are compiled
    /// from last to first. Relating `x` to `x >> k` directly would take 2^k states.
    fn innermost(&mut self, condition: Term) -> Vec<Term> {
        let is_loop = self.depth(condition) > MAX_SHALLOW_DEPTH;
        if is_loop && let Some(function) = self.function_of_one_variable(condition) {
            return vec![function];
        }
        let (mut operations, mut tests) = (Vec::new(), Vec::new());
        let (mut seen, mut stack) = (hashbrown::HashSet::new(), vec![condition]);
        while let Some(term) = stack.pop() {
            let is_test = matches!(*term.node(), Node::IsZero(_) | Node::AtMostZero(_));
            match self.depth(term) {
                _ if !seen.insert(term) => {}
                0 | 1 if is_test && is_loop => tests.push(term),
                1 if Operation::of(term).is_some() => operations.push(term),
                _ => stack.extend(operands(term).into_iter().rev()),
            }
        }
        if !is_loop {
            // Split on an if-else first, because that needs no new variable for the automaton to
            // read.
            operations
                .sort_by_key(|&term| !matches!(Operation::of(term), Some(Operation::Choice(..))));
            operations.truncate(1);
        }
        [operations, tests].concat()
    }

    /// In a condition on several variables, finds a loop over just one of them that has few
    /// results, such as each `g` in `g(a) ^ g(b)`. Splitting on its value keeps its cases from
    /// multiplying those of the others.
    fn function_of_one_variable(&mut self, condition: Term) -> Option<Term> {
        let has_few_values =
            |term: Term| term.bounds().bits().is_some_and(|bits| bits <= MAX_SPLIT_BITS);
        // Spare variables hold the values between rounds of one loop, which must not be split up.
        if condition.symbols().len() < 2 || condition.mentions_any(&self.spare) {
            return None;
        }
        let is_choice = |term: Term| matches!(Operation::of(term), Some(Operation::Choice(..)));
        subterms(&[condition], |term| !is_choice(term)).into_iter().rfind(|&term| {
            is_choice(term)
                && has_few_values(term)
                && self.depth(term) > MAX_SHALLOW_DEPTH
                && term.symbols().len() == 1
        })
    }

    /// Compiles `condition` by cases on the value of its subterm `part`, and joins the cases.
    /// `pending` holds the subterms to split on after that.
    fn take_out(&mut self, condition: Term, part: Term, pending: &[Term]) -> Result<Automaton> {
        let is_loop = self.depth(condition) > MAX_SHALLOW_DEPTH;
        let (mut cases, mut track) = (Vec::new(), None);
        match Operation::of(part) {
            None => cases.extend([
                (self.set(part)?, Term::truth(true)),
                (self.set(!part)?, Term::truth(false)),
            ]),
            Some(_) if self.depth(part) > 1 => {
                for value in (part.bounds().lo..=part.bounds().hi).map(Term::int) {
                    cases.push((self.set(part.equals(value))?, value));
                }
            }
            // Outside loops, an if-else becomes two cases. In a loop that would double the cases
            // with every round.
            Some(Operation::Choice(test, a, b)) if !is_loop => {
                cases.extend([(self.set(test)?, a), (self.set(!test)?, b)]);
            }
            Some(Operation::Remainder(_, modulus @ ..=MAX_SPLIT_MODULUS)) => {
                for value in (0..modulus).map(Term::int) {
                    cases.push((self.graph(part, value)?, value));
                }
            }
            Some(_) => {
                let variable = *track.insert(self.variables_outside(&[condition], 1)[0]);
                for value in [false, true].map(|is_negative| flipped(variable, is_negative)) {
                    cases.push((self.graph(part, value)?, value));
                }
            }
        }
        let mut union = self.constant(0)?;
        for (case, value) in cases.into_iter().filter(|case| !case.0.is_empty()) {
            let mut set = self.by_cases(condition.replace(part, value), pending)?;
            set = set.within(&case, self.steps)?;
            if let Some(track) = track {
                set = set.project(track, self.steps)?;
            }
            union = union.join(&set, self.steps)?;
        }
        Ok(union)
    }

    /// The automaton for `term == value`, where `term` is an [`Operation`].
    fn graph(&mut self, term: Term, value: Term) -> Result<Automaton> {
        let is_binary = self.numeration == Numeration::Base(2);
        match Operation::of(term) {
            None | Some(Operation::Choice(..)) => self.set(term.equals(value)),
            Some(Operation::Quotient(a, divisor)) => {
                self.set((a - value * divisor).within(0, divisor))
            }
            Some(Operation::Remainder(a, modulus))
                if is_binary && modulus > MAX_DIRECT_DIVISOR && modulus.count_ones() == 1 =>
            {
                self.bitwise(|a, b| a & b, a, Term::int(modulus - 1), value)
            }
            Some(Operation::Remainder(a, modulus)) => {
                let quotient = self.variables_outside(&[a, value], 1);
                let divides = a.equals(quotient[0] * modulus + value) & value.within(0, modulus);
                self.exists(&quotient, divides)
            }
            Some(Operation::And(a, b)) if is_binary => self.bitwise(|a, b| a & b, a, b, value),
            Some(Operation::Xor(a, b)) if is_binary => self.bitwise(|a, b| a ^ b, a, b, value),
            Some(Operation::And(..) | Operation::Xor(..)) => {
                Err(Error::Unsupported("an operation on bits, outside base 2"))
            }
            Some(Operation::Surd { radicand, x }) => {
                if !self.surds.contains_key(&radicand) {
                    let pairs = surd::pairs(self, radicand)?;
                    self.surds.insert(radicand, pairs);
                }
                self.apply(&self.surds[&radicand].clone(), &[x.abs(), value])
            }
            Some(Operation::Other(what)) => Err(Error::Unsupported(what)),
        }
    }

    /// Where `op` on the bits of `a` and `b` gives `value`, in two's complement.
    fn bitwise(
        &mut self,
        op: fn(bool, bool) -> bool,
        a: Term,
        b: Term,
        value: Term,
    ) -> Result<Automaton> {
        let (tracks, mut union) = (self.variables_outside(&[], 3), self.constant(0)?);
        for (s, t) in [(false, false), (false, true), (true, false), (true, true)] {
            let holds = |[x, y, z]: [bool; 3]| op(x ^ s, y ^ t) == z ^ op(s, t);
            let triples = linear::bitwise(&tracks, holds, self.steps)?;
            let arguments = [flipped(a, s), flipped(b, t), flipped(value, op(s, t))];
            union = union.join(&self.apply(&triples, &arguments)?, self.steps)?;
        }
        Ok(union)
    }
}

/// `term` with each `x // base**k` as `k` divisions by the base, which compile as a loop.
fn digit_by_digit(term: Term, base: i128, done: &mut HashMap<Term, Term>) -> Term {
    if let Some(&known) = done.get(&term) {
        return known;
    }
    let mut result = term.map_children(&mut |child| digit_by_digit(child, base, done));
    if let Some(Operation::Quotient(mut x, mut divisor @ MAX_DIRECT_DIVISOR..)) =
        Operation::of(result)
    {
        while divisor % base == 0 {
            (x, divisor) = (x.quotient(base), divisor / base);
        }
        result = x.quotient(divisor);
    }
    done.insert(term, result);
    result
}

/// The most variables whose signs are taken case by case.
const MAX_SIGNED: usize = 6;

/// Splits `condition` by the signs of `variables`, into conditions on naturals. Each comes with the
/// variables that it has [`flipped`]. `known` is a fact about the other variables.
pub(crate) fn sign_cases(
    condition: Term,
    known: Term,
    variables: &[Term],
) -> Result<Vec<(Term, Vec<Term>)>> {
    let mut ranges = Ranges::implied_by(condition & known);
    let signed: Vec<_> = variables.iter().copied().filter(|&x| ranges.of(x).lo < 0).collect();
    if signed.len() > MAX_SIGNED {
        return Err(Error::TooLarge);
    }
    let mut cases = vec![(condition, Vec::new())];
    for x in signed {
        let negative = |(case, flips): &(Term, Vec<Term>)| {
            (case.replace(x, flipped(x, true)), [&flips[..], &[x]].concat())
        };
        cases.extend(Vec::from_iter(cases.iter().map(negative)));
    }
    Ok(cases)
}
