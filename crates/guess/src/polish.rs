//! Rewrites a term the way a person would have written it, without changing its value.

use boyi_term::{Node, Operator, Written};

use crate::formula::{modulus, value};

/// Appends the terms that `term` adds to `sides[0]`, and those that it subtracts to `sides[1]`.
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

/// Rewrites `a - b + c > 0` as `a + c > b`. `None` if either side would be left without a variable.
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

/// Simplifies `1 - 1` to `0`, `n + 1 + 1` to `n + 2`, `(b - a) % 2` to `(a + b) % 2`, and
/// `len(sorted(a))` to `len(a)`.
fn shortened(term: Written) -> Written {
    use Operator::{Count, Distinct, Length, Maximum, Minimum, Reversed, Sorted, Sum, XorAll};
    let Node::Apply(operator, operands) = term.node() else { return term };
    match (operator, operands.first().map(|operand| operand.node())) {
        (Operator::Subtract, _) if term.symbols().is_empty() => {
            value(term, &[]).map_or(term, Written::int)
        }
        (Operator::Add | Operator::Subtract, Some(Node::Apply(earlier, inner)))
            if earlier == operator
                && let (Some(first), Some(second)) =
                    (inner[1].constant(), operands[1].constant()) =>
        {
            Written::apply(*operator, &[Written(inner[0]), (first + second).into()])
        }
        (Operator::Remainder, Some(Node::Apply(Operator::Abs, inner)))
            if modulus(term) == Some(2) =>
        {
            shortened(Written(inner[0]) % 2)
        }
        (Operator::Remainder, Some(Node::Apply(Operator::Subtract, inner)))
            if modulus(term) == Some(2) && inner.iter().all(|x| x.as_variable().is_some()) =>
        {
            let mut both = [inner[0], inner[1]].map(Written);
            both.sort_by_key(|x| x.as_variable().map(|variable| variable.origin));
            (both[0] + both[1]) % 2
        }
        (
            Length | Sum | XorAll | Minimum | Maximum | Sorted | Distinct | Count,
            Some(Node::Apply(Sorted | Reversed, list)),
        ) => {
            let others = operands[1..].iter().map(|&other| Written(other));
            Written::apply(*operator, &Vec::from_iter([Written(list[0])].into_iter().chain(others)))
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
        (Equal | Unequal, None) if left.constant().is_some() => {
            polished(Written::apply(*operator, &[right, left]))
        }
        (Unequal | Above, Some(0)) if modulus(left) == Some(2) => left.equals(1),
        (AtMost, Some(0)) | (Unequal, Some(1)) if modulus(left) == Some(2) => left.equals(0),
        (Above | AtMost, Some(most @ (0 | 1)))
            if let Node::Apply(Operator::Add, both) = left.node()
                && both.iter().all(|&part| modulus(Written(part)) == Some(2)) =>
        {
            let [a, b] = [both[0], both[1]].map(|parity| Written(parity).equals(1));
            let is_above = if most == 0 { a | b } else { a & b };
            if *operator == Above { is_above } else { polished(is_above.negated()) }
        }
        (Above | AtMost, Some(0))
            if let Node::Apply(Operator::Add, both) = left.node()
                && both[1].constant() == Some(1) =>
        {
            let strict = if *operator == Above { AtLeast } else { Below };
            polished(Written::apply(strict, &[Written(both[0]), right]))
        }
        (Above, Some(0)) if modulus(left) > Some(0) => left.differs(0),
        (AtMost, Some(0)) if modulus(left) > Some(0) => left.equals(0),
        (Equal | Unequal, Some(0)) if let Node::Apply(Operator::Abs, inner) = left.node() => {
            polished(Written::apply(*operator, &[Written(inner[0]), right]))
        }
        (_, Some(_)) => balanced(*operator, left, right).unwrap_or(term),
        _ if modulus(left).or(modulus(right)) == Some(2) => {
            balanced(*operator, left, right).unwrap_or(term)
        }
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
        assert_eq!(shown((a % 2 + b % 2).at_most(1)), "a % 2 == 0 or b % 2 == 0");
        assert_eq!(shown((a % 2).above(b - a)), "a % 2 + a > b");
        assert_eq!(shown((a + 1).at_most(0)), "a < 0");
        assert_eq!(shown((b - a).abs() % 2), "(a + b) % 2");
        assert_eq!(shown(Written::int(0).differs(a - b)), "a != b");
        assert_eq!(shown((a + b).at_most(3)), "a + b <= 3");
        assert_eq!(shown((a % 2).differs(0) & (b % 2).at_most(0)), "a % 2 == 1 and b % 2 == 0");
        assert_eq!(shown(list.at(Written::int(1) - 1) + list.sorted().length()), "c[0] + len(c)");
    }
}
