//! A formula as source text, with the same meaning in Python and in C++.

pub(crate) mod cpp;
pub(crate) mod python;
mod reader;
mod spell;
#[cfg(test)]
mod tests;

use boyi_cases::Int;

use crate::expr::Expr;
use crate::formula::{Formula, Rule};
use crate::inputs::Input;
use crate::lab::Output;
use crate::vocabulary::numbers::{BOTH, EITHER, EQUAL};
use crate::vocabulary::{Meaning, Sort};

const WIDTH: usize = 100;
/// Rules are joined into one `return` while that has at most this many nodes.
const MAX_JOINED_NODES: usize = 20;
/// A repeated term with at least this many nodes is given a name.
const LEAST_NAMED_NODES: usize = 5;

/// A formula rearranged for reading.
pub(crate) struct Draft<'a> {
    rules: Vec<Rule>,
    /// The terms that are computed once and named, each after those it uses.
    shared: Vec<Expr>,
    inputs: &'a [Input],
    output: &'a Output,
}

/// The term and the constants of a condition that compares them for equality.
fn membership(condition: &Expr) -> Option<(&Expr, Vec<Int>)> {
    match condition {
        Expr::Among(term, set) => Some((term, set.to_vec())),
        Expr::Apply(word, sides)
            if **word == EQUAL
                && let Expr::Number(constant) = sides[1] =>
        {
            Some((&sides[0], vec![constant]))
        }
        _ => None,
    }
}

/// One rule that does the work of two neighbours, if it reads well.
fn joined(first: &Rule, second: &Rule, are_truths: bool) -> Option<Rule> {
    let (condition, cost) = (first.condition.as_ref()?, first.cost + second.cost);
    if let Some(other) = &second.condition {
        let ((term, mut set), (other_term, more)) = (membership(condition)?, membership(other)?);
        set.extend(more);
        set.sort_unstable();
        let among = Expr::Among(term.clone().into(), set.into());
        let are_alike = term == other_term && first.answer == second.answer;
        return are_alike.then(|| Rule::new([among], first.answer.clone(), cost));
    }
    let answer = match (&first.answer, &second.answer) {
        (Expr::Number(2..), _) | (_, Expr::Number(2..)) => return None,
        (Expr::Number(1), Expr::Number(0)) => condition.clone(),
        (Expr::Number(0), Expr::Number(1)) => condition.negated(),
        (Expr::Number(1), rest) => Expr::apply(&EITHER, [condition, rest]),
        (Expr::Number(0), rest) => Expr::apply(&BOTH, [&condition.negated(), rest]),
        (own, Expr::Number(1)) => Expr::apply(&EITHER, [&condition.negated(), own]),
        (own, Expr::Number(0)) => Expr::apply(&BOTH, [condition, own]),
        _ => return None,
    };
    (are_truths && answer.nodes().len() <= MAX_JOINED_NODES).then(|| Rule::new([], answer, cost))
}

/// The nodes of `expr` that are not about an item, and not inside a term that has a name.
fn outer_nodes<'a>(expr: &'a Expr, named: &[Expr]) -> Vec<&'a Expr> {
    if named.contains(expr) || matches!(expr, Expr::Each(_)) {
        return Vec::new();
    }
    let inner = expr.children().iter().flat_map(|child| outer_nodes(child, named));
    [expr].into_iter().chain(inner).collect()
}

fn shared_terms(rules: &[Rule]) -> Vec<Expr> {
    let is_worth_naming = |node: &Expr| {
        matches!(node, Expr::Apply(word, _)
            if word.gives == Some(Sort::Number) && !matches!(word.meaning, Meaning::View(_)))
            && node.nodes().len() >= LEAST_NAMED_NODES
    };
    let mut named: Vec<Expr> = Vec::new();
    loop {
        let roots = rules.iter().flat_map(|rule| rule.condition.iter().chain([&rule.answer]));
        let roots = roots.chain(named.iter().flat_map(Expr::children));
        let nodes: Vec<&Expr> = roots.flat_map(|root| outer_nodes(root, &named)).collect();
        let is_repeated = |node: &Expr| nodes.iter().filter(|other| **other == node).count() > 1;
        let repeated = nodes.iter().filter(|node| is_worth_naming(node) && is_repeated(node));
        match repeated.max_by_key(|node| node.nodes().len()).map(|&node| node.clone()) {
            Some(largest) => named.insert(0, largest),
            None => return named,
        }
    }
}

impl<'a> Draft<'a> {
    pub(crate) fn new(formula: &Formula, inputs: &'a [Input], output: &'a Output) -> Self {
        let mut rules = formula.rules.clone();
        // Sets are gathered first, and then the last rules are joined from the end.
        for are_truths in [false, *output != Output::Numbers] {
            for place in (1..rules.len()).rev() {
                if let Some(rule) = joined(&rules[place - 1], &rules[place], are_truths) {
                    rules.splice(place - 1..=place, [rule]);
                }
            }
        }
        Self { shared: shared_terms(&rules), rules, inputs, output }
    }

    fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.rules.iter().flat_map(|rule| rule.condition.iter().chain([&rule.answer]))
    }

    /// The fields that the formula reads.
    fn parameters(&self) -> Vec<usize> {
        let is_read =
            |&field: &usize| self.exprs().any(|e| e.nodes().contains(&&Expr::Input(field)));
        (0..self.inputs.len()).filter(is_read).collect()
    }
}

/// The identifiers of some source text.
fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The definitions of `helpers` that `text` needs, in their order.
fn needed(helpers: &[(&str, &'static str)], text: &str) -> Vec<&'static str> {
    let mut needed: Vec<&str> = Vec::new();
    for &(name, definition) in helpers.iter().rev() {
        if needed.iter().chain([&text]).any(|user| identifiers(user).any(|word| word == name)) {
            needed.insert(0, definition);
        }
    }
    needed
}

/// The pieces of `line` between which it may be broken: short items of a list stay whole.
fn pieces(line: &str) -> Vec<String> {
    let words = |item: &str| -> Vec<String> {
        let glued = item.trim_end().replace(" = ", "\n=\n");
        glued.split(' ').map(|word| word.replace('\n', " ")).collect()
    };
    let whole_or_words = |item: &str| {
        if item.len() <= WIDTH / 2 { vec![item.trim_end().to_owned()] } else { words(item) }
    };
    line.split_inclusive("; ").flat_map(whole_or_words).collect()
}

/// `text` broken into lines that start with `prefix`.
pub(crate) fn wrapped(text: &str, prefix: &str) -> String {
    let mut page = String::new();
    for line in text.lines() {
        let mut row = prefix.to_owned();
        for piece in pieces(line) {
            if row.len() > prefix.len() && row.len() + piece.len() > WIDTH {
                page += &format!("{}\n", row.trim_end());
                row = prefix.to_owned();
            }
            row += &format!("{piece} ");
        }
        page += &format!("{}\n", row.trim_end());
    }
    page
}
