//! A formula: rules tried in order, of which the first that applies gives the label.
//!
//! A label is a number that stands for itself, or the code of a word: 1 for a win, 0 for a loss and
//! 2 for a draw. So a truth value serves as the label of a win or a loss.

use boyi_cases::Int;
use boyi_term::{Body, Datum, Node, Operator, Written};

use crate::polish::polished;
use crate::print::naming::{Scope, name_parts};

/// The most evaluation steps for a formula on one case. A slower one would hardly pass a judge's
/// time limit.
const FUEL: u64 = 20_000_000;
/// Rules are joined into one `return` while that has at most this many nodes.
const MAX_JOINED_NODES: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Rule {
    /// An outer condition that this rule shares with adjacent rules. It is printed once, as an
    /// `if k == 2:` around them all.
    pub(crate) within: Option<Written>,
    /// When the rule applies. `None` in the last rule of a formula, and in the last of the rules
    /// that share `within`.
    pub(crate) condition: Option<Written>,
    pub(crate) answer: Written,
    /// The length of the rule's description, in bits.
    pub(crate) cost: u32,
}

pub(crate) fn value(term: Written, data: &[Datum]) -> Option<Int> {
    term.evaluate_within(data, FUEL)?.int()
}

/// `term` and all that is inside it, outermost first.
pub(crate) fn nodes(term: Written) -> Vec<Written> {
    let inner = term.node().children().into_iter().flat_map(|child| nodes(Written(child)));
    [term].into_iter().chain(inner).collect()
}

/// `term` with each variable of `pairs` replaced by its partner.
pub(crate) fn substituted(term: Written, pairs: &[(Written, Written)]) -> Written {
    Written(term.substitute(&Vec::from_iter(pairs.iter().map(|pair| (*pair.0, *pair.1)))))
}

/// `answer`, with the labels 1 and 0 written as truth values.
pub(crate) fn as_truth(answer: Written) -> Written {
    answer.constant().map_or(answer, |label| Written::truth(label == 1))
}

/// Whether `x` is one of `values`, of which there is at least one.
pub(crate) fn is_among(x: Written, values: &[Int]) -> Written {
    match values {
        [only] => x.equals(*only),
        _ => x.among(table(values)),
    }
}

/// The constant c, if `term` is `x % c`.
pub(crate) fn modulus(term: Written) -> Option<Int> {
    match term.node() {
        Node::Apply(Operator::Remainder, sides) => sides[1].constant(),
        _ => None,
    }
}

pub(crate) fn table(values: &[Int]) -> Written {
    Written::list(values.iter().copied())
}

impl Rule {
    pub(crate) fn new(
        conditions: impl IntoIterator<Item = Written>,
        answer: Written,
        cost: u32,
    ) -> Self {
        Self { within: None, condition: conditions.into_iter().reduce(|a, b| a & b), answer, cost }
    }

    pub(crate) fn applies(&self, data: &[Datum]) -> Option<bool> {
        for condition in self.within.into_iter().chain(self.condition) {
            if value(condition, data)? == 0 {
                return Some(false);
            }
        }
        Some(true)
    }

    pub(crate) fn whole_condition(&self) -> Option<Written> {
        self.within.into_iter().chain(self.condition).reduce(|a, b| a & b)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Formula {
    pub(crate) rules: Vec<Rule>,
}

impl Formula {
    pub(crate) fn of(answer: Written, cost: u32) -> Self {
        Self { rules: vec![Rule::new([], answer, cost)] }
    }

    pub(crate) fn cost(&self) -> u32 {
        self.rules.iter().map(|rule| rule.cost).sum()
    }

    /// The index of the first rule that applies to `data`, and the answer that it gives.
    pub(crate) fn decide(&self, data: &[Datum]) -> Option<(usize, Int)> {
        for (index, rule) in self.rules.iter().enumerate() {
            if rule.applies(data)? {
                return Some((index, value(rule.answer, data)?));
            }
        }
        None
    }

    pub(crate) fn label(&self, data: &[Datum]) -> Option<Int> {
        self.decide(data).map(|(_, label)| label)
    }

    /// Every condition and answer.
    pub(crate) fn terms(&self) -> impl Iterator<Item = Written> {
        (self.rules.iter())
            .flat_map(|rule| rule.within.into_iter().chain(rule.condition).chain([rule.answer]))
    }

    pub(crate) fn mentions(&self, part: Written) -> bool {
        self.terms().any(|term| term.mentions(*part))
    }

    /// A copy with `change` applied to every condition and answer.
    pub(crate) fn map(&self, change: impl Fn(Written) -> Written) -> Self {
        let changed = |rule: &Rule| Rule {
            within: rule.within.map(&change),
            condition: rule.condition.map(&change),
            answer: change(rule.answer),
            cost: rule.cost,
        };
        Self { rules: self.rules.iter().map(changed).collect() }
    }

    /// The formula as one nested conditional expression. `answer` converts each rule's answer, for
    /// example from a label to its word.
    pub(crate) fn to_term(&self, answer: impl Fn(Written) -> Written) -> Written {
        let mut rules = self.rules.iter().rev();
        let last = rules.next().map_or(Written::int(0), |rule| answer(rule.answer));
        rules.fold(last, |otherwise, rule| match rule.whole_condition() {
            Some(condition) => condition.if_else(answer(rule.answer), otherwise),
            None => answer(rule.answer),
        })
    }

    /// Whether the formula is one short expression.
    pub(crate) fn is_short(&self) -> bool {
        matches!(&self.rules[..], [only] if nodes(only.answer).len() <= MAX_JOINED_NODES)
    }

    /// Writes the formula as the statements of a subroutine, which gives a truth value if
    /// `are_truths`.
    pub(crate) fn write(&self, body: &mut Body, are_truths: bool) {
        let spell = |answer| if are_truths { as_truth(answer) } else { answer };
        name_parts(&self.tidied(are_truths), body, Scope::Tables).write_as_is(body, spell);
    }

    /// Writes an `if` and a `return` for each rule. `spell` converts each rule's answer to the
    /// value that is returned, such as 1 to `"YES"`.
    pub(crate) fn write_as_is(&self, body: &mut Body, spell: impl Fn(Written) -> Written) {
        let write = |body: &mut Body, rules: &[Rule]| {
            for rule in rules {
                match rule.condition {
                    Some(condition) => body.when(condition, |body| body.give(spell(rule.answer))),
                    None => body.give(spell(rule.answer)),
                }
            }
        };
        for group in self.groups() {
            match group[0].within {
                Some(within) => body.when(within, |body| write(body, group)),
                None => write(body, group),
            }
        }
    }

    /// The runs of adjacent rules that have the same outer condition, `within`.
    pub(crate) fn groups(&self) -> impl Iterator<Item = &[Rule]> {
        self.rules.chunk_by(|a, b| a.within == b.within)
    }

    /// The same formula in fewer rules, as a person would write it. `are_words` says whether the
    /// labels 1 and 0 may be taken for truth values.
    pub(crate) fn tidied(&self, are_words: bool) -> Self {
        let mut rules = self.rules.clone();
        // First merge tests such as `x == 1` and `x == 2` into sets. Then, for wins and losses,
        // merge the last rules into one Boolean expression.
        for join in [gathered, joined].into_iter().take(1 + usize::from(are_words)) {
            for place in (1..rules.len()).rev() {
                let (first, second) = (&rules[place - 1], &rules[place]);
                if let Some(rule) = join(first, second).filter(|_| first.within == second.within) {
                    let rule = Rule { within: first.within, ..rule };
                    rules.splice(place - 1..=place, [rule]);
                }
            }
        }
        Self { rules }.map(polished)
    }
}

/// Splits `x == 1` or `x in (1, 2)` into `x` and its constants. `None` for any other condition.
pub(crate) fn membership(condition: Written) -> Option<(Written, Vec<Int>)> {
    let Node::Apply(operator, sides) = condition.node() else { return None };
    let constants = match operator {
        Operator::Equal => vec![sides[1].constant()?],
        Operator::Among => Written(sides[1]).evaluate(&[])?.list()?.to_vec(),
        _ => return None,
    };
    Some((Written(sides[0]), constants))
}

/// `x in (1, 2)` for two rules that give one answer for `x == 1` and for `x == 2`.
fn gathered(first: &Rule, second: &Rule) -> Option<Rule> {
    let (term, mut set) = membership(first.condition?)?;
    let (other_term, more) = membership(second.condition?)?;
    set.extend(more);
    set.sort_unstable();
    let are_alike = term == other_term && first.answer == second.answer;
    are_alike.then(|| Rule::new([is_among(term, &set)], first.answer, first.cost + second.cost))
}

/// Merges a rule and the unconditional rule after it into one Boolean answer, if that is short.
/// `if c: return True` and `return d` become `return c or d`.
fn joined(first: &Rule, last: &Rule) -> Option<Rule> {
    let condition = first.condition.filter(|_| last.condition.is_none())?;
    let answer = match (first.answer.constant(), last.answer.constant()) {
        (Some(2..), _) | (_, Some(2..)) | (None, None) => return None,
        (Some(1), Some(0)) => condition,
        (Some(0), Some(1)) => condition.negated(),
        (Some(_), Some(_)) => last.answer,
        (Some(1), None) => condition | last.answer,
        (Some(_), None) => condition.negated() & last.answer,
        (None, Some(1)) => condition.negated() | first.answer,
        (None, Some(_)) => condition & first.answer,
    };
    (nodes(answer).len() <= MAX_JOINED_NODES).then(|| Rule::new([], answer, first.cost + last.cost))
}
