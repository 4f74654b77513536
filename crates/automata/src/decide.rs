//! Whether a condition on integers can hold.

use boyi_term::{Model, Node, Term, subterms};

use crate::compile::{Compiler, STEPS_PER_NODE, sign_cases};
use crate::numeration::Numeration;
use crate::operation::{Operation, operands};
use crate::work::{Result, Steps};

/// If a condition has more variables than this and contains an `or`, each branch of the `or` is
/// solved separately. An automaton's alphabet grows exponentially with its variables.
const FEW_VARIABLES: usize = 4;

/// The numeration in which `condition` is most likely to have an automaton.
fn suitable_numeration(condition: Term) -> Numeration {
    let parts = condition.parts();
    let operations = || parts.iter().filter_map(|&part| Operation::of(part));
    let metallic = operations().find_map(|operation| {
        let Operation::Surd { radicand, .. } = operation else { return None };
        let is_square = |x: i128| x.isqrt().pow(2) == x;
        (1..=3).find(|&p| radicand.checked_mul(i128::from(p * p + 4)).is_some_and(is_square))
    });
    // Nested divisions such as `x // 3 // 3` come from a loop over digits, so use that base.
    let base = operations().find_map(|operation| match operation {
        Operation::Quotient(x, base @ 2..=10) => {
            matches!(Operation::of(x), Some(Operation::Quotient(..))).then_some(base as u8)
        }
        _ => None,
    });
    metallic.map_or(Numeration::Base(base.unwrap_or(2)), Numeration::Metallic)
}

/// Integers at which `condition` holds, or `None` if there are none.
///
/// Each list element or fold is treated as a free variable. That can only add solutions, so `None`
/// is reliable. But there may be no real list with the values that a model gives.
pub fn satisfy(condition: Term, steps: &Steps) -> Result<Option<Model>> {
    let mut unknowns = subterms(&[condition], |term| !operands(term).is_empty());
    unknowns.retain(|term| term.is_unknown());
    let pairs: Vec<_> =
        unknowns.into_iter().map(|unknown| (unknown, Term::variable("x"))).collect();
    let compiler = &mut Compiler::new(suitable_numeration(condition), steps);
    let found = solution(compiler, condition.substitute(&pairs))?;
    Ok(found.map(|model| {
        let values = pairs.iter().map(|&(unknown, x)| (unknown, model.value(x).unwrap_or(0)));
        Model::default().with(values)
    }))
}

/// A solution of `condition`, if there is one. Variables that it lacks may have any value.
fn solution(compiler: &mut Compiler, condition: Term) -> Result<Option<Model>> {
    let (variables, conjuncts) = (condition.symbols(), condition.conjuncts());
    compiler.steps.spend(conjuncts.len() * STEPS_PER_NODE)?;
    let disjunctions = conjuncts.iter().filter(|part| matches!(*part.node(), Node::Any(_)));
    if variables.len() > FEW_VARIABLES
        && let Some(&widest) = disjunctions.max_by_key(|part| part.symbols().len())
    {
        let rest = Term::all(conjuncts.iter().copied().filter(|&part| part != widest));
        for case in widest.node().children() {
            if let Some(model) = solution(compiler, rest & case)? {
                return Ok(Some(model));
            }
        }
        return Ok(None);
    }
    let mut model = Model::default();
    for group in independent_groups(conjuncts) {
        let mut found = None;
        for (case, flips) in sign_cases(group, Term::truth(true), &group.symbols())? {
            if let Some(naturals) = compiler.set(case)?.example()? {
                found = Some((naturals, flips));
                break;
            }
        }
        let Some((naturals, flips)) = found else { return Ok(None) };
        for x in group.symbols() {
            let natural = naturals.value(x).unwrap_or(0);
            model.values.insert(x, if flips.contains(&x) { !natural } else { natural });
        }
    }
    Ok(Some(model))
}

/// The conjunction of `conjuncts`, as conditions that share no variable.
fn independent_groups(conjuncts: Vec<Term>) -> Vec<Term> {
    let mut groups: Vec<Term> = Vec::new();
    for conjunct in conjuncts {
        let symbols = conjunct.symbols();
        let linked = Term::all(groups.extract_if(.., |group| group.mentions_any(&symbols)));
        groups.push(linked & conjunct);
    }
    groups
}
