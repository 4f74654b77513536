//! Naming exceptions outright, where the cheapest formula hides them in a range.

use std::collections::BTreeSet;

use crate::expr::Expr;
use crate::formula::Formula;
use crate::study::Study;
use crate::vocabulary::numbers::{AT_MOST, GREATER};

const MAX_LISTED: usize = 3;

/// `formula`, with each range of a field replaced by the few values in it that matter, if they are
/// few. The two agree on the solved cases, so this is for a study that has solved every legal case.
pub(crate) fn listed(formula: &Formula, study: &Study) -> Formula {
    let is_range = |node: &&Expr| {
        matches!(node, Expr::Apply(word, sides) if [&GREATER, &AT_MOST].contains(word)
            && matches!(sides[..], [Expr::Input(_), Expr::Number(_)]))
    };
    let ranges = formula.exprs().flat_map(Expr::nodes).filter(is_range);
    ranges
        .fold(formula.clone(), |formula, range| narrowed(&formula, range, study).unwrap_or(formula))
}

fn narrowed(formula: &Formula, range: &Expr, study: &Study) -> Option<Formula> {
    let field = &range.children()[0];
    let without = replaced(formula, range, &Expr::Number(0));
    let in_need = study.solved.iter().filter(|s| without.answer(&s.case) != Some(s.label));
    let values: BTreeSet<_> = in_need.map(|s| field.value(&s.case)).collect::<Option<_>>()?;
    let is_few = (2..=MAX_LISTED).contains(&values.len());
    let among = Expr::Among(field.clone().into(), values.into_iter().collect());
    is_few.then(|| replaced(formula, range, &among))
}

fn replaced(formula: &Formula, old: &Expr, new: &Expr) -> Formula {
    let replace = |expr: &Expr| expr.replacing(&|node| (node == old).then(|| new.clone()));
    let mut formula = formula.clone();
    for rule in &mut formula.rules {
        (rule.condition, rule.answer) =
            (rule.condition.as_ref().map(replace), replace(&rule.answer));
    }
    formula
}
