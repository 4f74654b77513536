//! A formula: rules tried in order, of which the first that applies gives the answer.

use std::rc::Rc;

use boyi_cases::{Case, Int};

use crate::expr::Expr;
use crate::vocabulary::numbers::BOTH;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rule {
    /// The last rule of a formula has no condition.
    pub(crate) condition: Option<Expr>,
    pub(crate) answer: Expr,
    /// The length of its description, in bits.
    pub(crate) cost: u32,
}

impl Rule {
    pub(crate) fn new(conditions: impl IntoIterator<Item = Expr>, answer: Expr, cost: u32) -> Self {
        let condition = conditions.into_iter().reduce(|a, b| Expr::apply(&BOTH, [&a, &b]));
        Self { condition, answer, cost }
    }

    pub(crate) fn applies(&self, case: &Case) -> Option<bool> {
        self.condition.as_ref().map_or(Some(true), |condition| Some(condition.value(case)? != 0))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Formula {
    pub(crate) rules: Vec<Rule>,
}

impl Formula {
    pub(crate) fn cost(&self) -> u32 {
        self.rules.iter().map(|rule| rule.cost).sum()
    }

    /// Which rule decides `case`, and its answer.
    pub(crate) fn decide(&self, case: &Case) -> Option<(usize, Int)> {
        for (index, rule) in self.rules.iter().enumerate() {
            if rule.applies(case)? {
                return Some((index, rule.answer.value(case)?));
            }
        }
        None
    }

    pub(crate) fn answer(&self, case: &Case) -> Option<Int> {
        self.decide(case).map(|(_, answer)| answer)
    }

    /// Every condition and answer.
    pub(crate) fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.rules.iter().flat_map(|rule| rule.condition.iter().chain([&rule.answer]))
    }

    /// The whole of it as one expression.
    pub(crate) fn to_expr(&self) -> Expr {
        self.rules.iter().rfold(Expr::Number(0), |otherwise, rule| match &rule.condition {
            Some(condition) => {
                Expr::Choose(Rc::new([condition.clone(), rule.answer.clone(), otherwise]))
            }
            None => rule.answer.clone(),
        })
    }
}
