//! The true answer of every legal input, as an automaton over the input's own numbers.

use boyi_automata::{Automaton, Error, LOST, SolvedGame, Valuation, WON, satisfy};
use boyi_term::{Node, Term};

use super::decide::at_indices;
use super::rules::families;
use crate::game::{Move, NextPart};
use crate::setting::Setting;
use crate::stop::Stepped;
use crate::translate::Binder;

/// Describes a start that is a sum with one part for each *row*, or index, of some lists, as in
/// `Sum(a)` or `Sum(zip(a, b))`.
pub(crate) struct PartRows {
    pub(crate) index: Binder,
    /// Each list element that is read at `index`, such as `a[i]`, and the variable that stands for
    /// it.
    pub(crate) elements: Vec<(Term, Term)>,
}

pub(super) struct StartValues {
    /// Gives the outcome of an input. If `rows` is set, it gives the Grundy value of one row
    /// instead.
    pub(super) automaton: Automaton,
    pub(super) rows: Option<PartRows>,
    /// Accepts every legal input (or row, if `rows` is set), and perhaps some illegal ones. The
    /// numbers that it reads are proved not to be negative.
    pub(super) legal: Automaton,
    /// For each output of the automaton, the members of `legal` that have it.
    pub(super) classes: Vec<(u64, Automaton)>,
}

impl StartValues {
    pub(super) fn new(setting: &Setting, solved: &mut SolvedGame) -> Stepped<Self> {
        let steps = solved.compiler.steps;
        let (mut starts, mut legal) = (setting.game.starts.clone(), setting.input.legal);
        let mut rows = None;
        if let [start] = &mut starts[..]
            && let [part] = &mut start.parts[..]
            && let [index] = part.binders[..]
            && part.contents.numbers.iter().chain([&part.guard]).any(|x| x.mentions(index.variable))
        {
            legal = at_indices(legal, &[index.variable]) & index.range();
            let own = PartRows::new(index, part, legal);
            legal = legal.substitute(&own.elements);
            rows = Some(own);
        }
        let mut automaton = values(&starts, solved)?;
        if rows.is_none() && solved.valuation() == Valuation::Grundy {
            automaton = automaton.map(|value| if value > LOST { WON } else { value }, steps)?;
        }
        // Drop the conditions on the input that no automaton can express. That is sound: the proof
        // then covers some illegal inputs too.
        let mut kept = solved.compiler.constant(1)?;
        for fact in legal.conjuncts() {
            match solved.compiler.set(fact) {
                Err(Error::Unsupported(_)) => {}
                set => kept = kept.within(&set?, steps)?,
            }
        }
        let is_linear = |fact: &Term| boyi_automata::screen(*fact).is_ok();
        let legal = Term::all(legal.conjuncts().into_iter().filter(is_linear));
        for &number in kept.tracks().iter().chain(automaton.tracks()) {
            if satisfy(legal & number.below(0), steps)?.is_some() {
                return Err(
                    Error::Unsupported("the answer to an input with negative numbers").into()
                );
            }
        }
        if !automaton.map_on(&kept, |value| (value == 0).into(), steps)?.is_empty() {
            return Err(Error::Unsupported("the value of every start").into());
        }
        let mut classes = Vec::new();
        for output in
            (0..u64::BITS).map(|bit| 1 << bit).filter(|bit| automaton.all_outputs() & bit != 0)
        {
            classes.push((output, automaton.map_on(&kept, |own| (own == output).into(), steps)?));
        }
        classes.retain(|class| !class.1.is_empty());
        Ok(Self { automaton, rows, legal: kept, classes })
    }
}

impl PartRows {
    /// Replaces each list element at `index` by a variable, in `part` too, so that `part` describes
    /// a single row.
    fn new(index: Binder, part: &mut NextPart, legal: Term) -> Self {
        let roots = [&part.contents.numbers[..], &[part.guard, legal]].concat();
        let mut elements = boyi_term::subterms(&roots, |term| !term.is_unknown());
        elements.retain(|term| matches!(*term.node(), Node::At(_, at) if at == index.variable));
        let elements: Vec<_> =
            elements.into_iter().map(|element| (element, Term::variable("x"))).collect();
        part.binders.clear();
        part.guard = part.guard.substitute(&elements);
        part.contents.numbers.iter_mut().for_each(|number| *number = number.substitute(&elements));
        Self { index, elements }
    }
}

/// An automaton from an input to the value of its start position, which is one of `starts`.
fn values(starts: &[Move], solved: &mut SolvedGame) -> Stepped<Automaton> {
    let steps = solved.compiler.steps;
    let mut all = solved.compiler.constant(0)?;
    for start in starts {
        for family in families(start)? {
            let is_taken = solved.compiler.set(family.allowed)?;
            all = all.join(&solved.value(&family.parts)?.within(&is_taken, steps)?, steps)?;
        }
    }
    Ok(all)
}
