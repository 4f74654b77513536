//! Rewrites a term the way a person would have written it, without changing its value.

use boyi_term::{Node, Operator, Written};

use crate::formula::value;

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

/// The constant c, if `term` is `x % c`.
fn modulus(term: Written) -> Option<i128> {
    match term.node() {
        Node::Apply(Operator::Remainder, sides) => sides[1].constant(),
        _ => None,
    }
}

/// `0` for `1 - 1`, `n + 2` for `n + 1 + 1`, `(a + b) % 2` for `(b - a) % 2`,
/// and `len(a)` for `len(sorted(a))`.
fn shortened(term: Written) -> Written {
    let Node::Apply(operator, operands) = term.node() else { return term };
    match (operator, operands.first().map(|operand| operand.node())) {
        (Operator::Subtract, _) if term.symbols().is_empty() => {
            value(term, &[]).map_or(term, Written::int)
        }
        (Operator::Add, Some(Node::Apply(Operator::Add, inner)))
            if let (Some(first), Some(second)) = (inner[1].constant(), operands[1].constant()) =>
        {
            Written(inner[0]) + (first + second)
        }
        (Operator::Remainder, Some(Node::Apply(Operator::Subtract, inner)))
            if modulus(term) == Some(2) && inner.iter().all(|x| x.as_variable().is_some()) =>
        {
            (Written(inner[1]) + Written(inner[0])) % 2
        }
        (Operator::Length, Some(Node::Apply(Operator::Sorted | Operator::Reversed, list))) => {
            Written(list[0]).length()
        }
        _ => term,
    }
}

pub(crate) fn polished(term: Written) -> Written {
    use Operator::{Above, AtLeast, AtMost, Below, Equal, Unequal};
    let term = shortened(Written(term.map_children(&mut |child| *polished(Written(child)))));
    let Node::Apply(operator @ (Equal | Unequal | Above | AtMost | Below | AtLeast), sides) =
        term.node()
    else {
        return term;
    };
    let (left, right) = (Written(sides[0]), Written(sides[1]));
    match (operator, right.constant()) {
        (Unequal | Above, Some(0)) if modulus(left) == Some(2) => left.equals(1),
        (AtMost, Some(0)) | (Unequal, Some(1)) if modulus(left) == Some(2) => left.equals(0),
        (Above, Some(0))
            if let Node::Apply(Operator::Add, both) = left.node()
                && both.iter().all(|&part| modulus(Written(part)) == Some(2)) =>
        {
            Written(both[0]).equals(1) | Written(both[1]).equals(1)
        }
        (Above, Some(0)) if modulus(left) > Some(0) => left.differs(0),
        (AtMost, Some(0)) if modulus(left) > Some(0) => left.equals(0),
        (Equal | Unequal, Some(0)) if let Node::Apply(Operator::Abs, inner) = left.node() => {
            polished(Written::apply(*operator, &[Written(inner[0]), right]))
        }
        (_, Some(_)) => balanced(*operator, left, right).unwrap_or(term),
        _ => term,
    }
}

#[cfg(test)]
mod tests {
    use boyi_term::Sort;

    use super::*;

    #[test]
    fn terms_read_as_a_person_would_write_them() {
        let [a, b] =
            [(0, "a"), (1, "b")].map(|(place, name)| Written::input(place, name, Sort::INTEGER));
        let list = Written::input(2, "c", Sort::LIST);
        let shown = |term: Written| polished(term).to_string();
        assert_eq!(shown((a - b + a % 3).above(1)), "a + a % 3 > b + 1");
        assert_eq!(shown((a - b).abs().differs(0)), "a != b");
        assert_eq!(shown((a % 2 + b % 2).above(0)), "a % 2 == 1 or b % 2 == 1");
        assert_eq!(shown((a + b).at_most(3)), "a + b <= 3");
        assert_eq!(shown((a % 2).differs(0) & (b % 2).at_most(0)), "a % 2 == 1 and b % 2 == 0");
        assert_eq!(shown(list.at(Written::int(1) - 1) + list.sorted().length()), "c[0] + len(c)");
    }
}
