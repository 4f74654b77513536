//! Gives names to the parts of a formula that should be computed once.

use boyi_term::{Body, Node, Operator, Sort, Term, Written};

use crate::formula::{Formula, nodes, substituted};

/// A repeated term is stored in a variable if it has at least `LEAST_NAMED_NODES` nodes. So is a
/// constant table of more than `LONGEST_INLINE_TABLE` items.
const LEAST_NAMED_NODES: usize = 5;
const LONGEST_INLINE_TABLE: usize = 8;

/// Which subterms may be stored in variables. Those variables are computed before any rule is
/// tried, so their terms must be safe on every input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Only constant tables: a subroutine's other terms may rely on the rules before them.
    Tables,
    All,
}

/// A subterm that uses no variable of an enclosing loop, and so can be computed beforehand. The
/// flag says whether it is inside a loop.
type Occurrence = (Written, bool);

fn gather(term: Written, bound: &[Term], found: &mut Vec<Occurrence>) {
    if !term.mentions_any(bound) {
        found.push((term, !bound.is_empty()));
    }
    match term.node() {
        Node::Each(each) => {
            gather(Written(each.items), bound, found);
            let inner = [bound, &each.variables].concat();
            gather(Written(each.condition), &inner, found);
            gather(Written(each.body), &inner, found);
        }
        // Leave the constants of `x in (1, 5)` inline, where they read best.
        Node::Apply(Operator::Among, sides) if sides[1].symbols().is_empty() => {
            gather(Written(sides[0]), bound, found);
        }
        node => {
            for child in node.children() {
                gather(Written(child), bound, found);
            }
        }
    }
}

fn is_table(term: Written) -> bool {
    matches!(term.node(), Node::Apply(Operator::List(_), items) if items.len() > LONGEST_INLINE_TABLE)
        && term.symbols().is_empty()
}

/// Whether computing `term` runs through a sequence.
fn is_slow(term: Written) -> bool {
    use Operator::{Back, Item, Length, List};
    nodes(term).iter().any(|part| match part.node() {
        Node::Apply(Back | Item | Length | List(_), _) => false,
        Node::Apply(_, operands) => operands.iter().any(|operand| operand.sort().is_sequence()),
        Node::Call(..) | Node::Each(_) => true,
        _ => false,
    })
}

/// Whether `term` holds a look-up such as `table[n]`, whose index is no remainder. That is in range
/// only under a test such as `n <= 7`, so it must not be computed before the test.
fn has_bare_look_up(term: Written) -> bool {
    nodes(term).iter().any(|part| match part.node() {
        Node::Apply(Operator::Item, operands) => {
            matches!(operands[0].node(), Node::Apply(Operator::List(_), _))
                && !matches!(operands[1].node(), Node::Apply(Operator::Remainder, _))
        }
        _ => false,
    })
}

fn is_worth_naming(&(term, is_in_loop): &Occurrence, all: &[Occurrence], scope: Scope) -> bool {
    let is_pairs = matches!(term.node(), Node::Apply(Operator::Zip | Operator::Enumerate, _));
    if scope == Scope::Tables || is_pairs || term.symbols().is_empty() {
        return is_table(term) && !is_pairs;
    }
    if has_bare_look_up(term) {
        return false;
    }
    let is_repeated = all.iter().filter(|other| other.0 == term).count() > 1;
    let is_long = nodes(term).len() >= LEAST_NAMED_NODES || matches!(term.node(), Node::Call(..));
    (is_in_loop && is_slow(term)) || (is_repeated && is_long && !term.is_condition())
}

fn wished_names(term: Written) -> &'static [&'static str] {
    match term.node() {
        _ if is_table(term) => &["table", "cycle"],
        Node::Apply(Operator::Sum, list) if list[0].sort().item() == Some(Sort::TRUTH) => {
            &["count", "count2", "count3"]
        }
        Node::Apply(Operator::Sum, _) => &["total"],
        Node::Apply(Operator::Minimum | Operator::Min, _) => &["low"],
        Node::Apply(Operator::Maximum | Operator::Max, _) => &["high"],
        Node::Apply(Operator::Remainder, _) => &["r"],
        _ if term.sort().is_sequence() => &["b", "c", "d"],
        _ => &[],
    }
}

/// `formula` with variables in place of some parts, whose definitions are added to `body`.
pub(crate) fn name_parts(formula: &Formula, body: &mut Body, scope: Scope) -> Formula {
    let (mut formula, mut named) = (formula.clone(), Vec::<(String, Written)>::new());
    let symbols = formula.terms().flat_map(|term| term.symbols());
    let mut taken =
        Vec::from_iter(symbols.filter_map(|symbol| Some(symbol.as_variable()?.name.clone())));
    loop {
        let mut all = Vec::new();
        for term in formula.terms() {
            gather(term, &[], &mut all);
        }
        for &(_, definition) in &named {
            let first = all.len();
            gather(definition, &[], &mut all);
            all.remove(first);
        }
        let worthy = all.iter().filter(|one| is_worth_naming(one, &all, scope)).map(|one| one.0);
        let Some(largest) = worthy.rev().max_by_key(|&term| nodes(term).len()) else { break };
        let wishes =
            wished_names(largest).iter().chain(&["t", "u", "v"]).map(|&wish| wish.to_owned());
        let mut names = wishes.chain((1..).map(|number| format!("t{number}")));
        let name = names.find(|name| !taken.contains(name)).unwrap_or_default();
        let pair = [(largest, Written::local(&name, largest.sort()))];
        formula = formula.map(|term| substituted(term, &pair));
        for (_, definition) in &mut named {
            *definition = substituted(*definition, &pair);
        }
        taken.push(name.clone());
        named.push((name, largest));
    }
    // Define the names in reverse. A part named later is smaller, so an earlier definition may use
    // it.
    for (name, definition) in named.into_iter().rev() {
        body.local(&name, definition);
    }
    formula
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::Rule;

    #[test]
    fn a_look_up_stays_behind_the_test_that_keeps_it_in_range() {
        let n = Written::local("n", Sort::INTEGER);
        let entry = Written::list([3, 1, 4, 1, 5].map(Written::int)).at(n);
        let rules = [2, 4].map(|last| Rule::new([n.at_most(last)], entry, 0));
        let formula = Formula { rules: rules.into() };
        let named = name_parts(&formula, &mut Body::default(), Scope::All);
        assert!(named.rules.iter().all(|rule| rule.answer == entry));
    }
}
