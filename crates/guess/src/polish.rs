//! Rewrites a term the way a person would have written it, without changing its value.

use boyi_term::{Node, Operator, Written};

/// The terms that `term` adds and those that it subtracts.
fn summands(term: Written, is_added: bool, sides: &mut [Vec<Written>; 2]) {
    match term.node() {
        Node::Apply(operator @ (Operator::Add | Operator::Subtract), operands) => {
            summands(Written(operands[0]), is_added, sides);
            summands(Written(operands[1]), is_added == (*operator == Operator::Add), sides);
        }
        _ if term.constant() == Some(0) => {}
        _ => sides[usize::from(!is_added)].push(term),
    }
}

/// `a + c > b` for `a - b + c > 0`, if each side keeps something that varies.
fn balanced(operator: Operator, left: Written, right: Written) -> Option<Written> {
    let mut sides = [Vec::new(), Vec::new()];
    summands(left, true, &mut sides);
    summands(right, false, &mut sides);
    let sum = |mut side: Vec<Written>| {
        side.sort_by_key(|term| term.constant().is_some());
        side.into_iter().reduce(|a, b| a + b).filter(|sum| !sum.symbols().is_empty())
    };
    let [added, subtracted] = sides;
    Some(Written::apply(operator, &[sum(added)?, sum(subtracted)?]))
}

fn is_parity(term: Written) -> bool {
    matches!(term.node(), Node::Apply(Operator::Remainder, sides) if sides[1].constant() == Some(2))
}

pub(crate) fn polished(term: Written) -> Written {
    use Operator::{Above, AtLeast, AtMost, Below, Equal, Unequal};
    let term = Written(term.map_children(&mut |child| *polished(Written(child))));
    let Node::Apply(operator @ (Equal | Unequal | Above | AtMost | Below | AtLeast), sides) =
        term.node()
    else {
        return term;
    };
    let (left, right) = (Written(sides[0]), Written(sides[1]));
    match (operator, right.constant()) {
        (Unequal | Above, Some(0)) if is_parity(left) => left.equals(1),
        (AtMost, Some(0)) | (Unequal, Some(1)) if is_parity(left) => left.equals(0),
        (_, Some(_)) => balanced(*operator, left, right).unwrap_or(term),
        _ => term,
    }
}
