//! The functions, operators and tests that formulas may apply to numbers, with their costs.

use boyi_cases::Int;
use boyi_term::synthesis::{Binary, Candidate, Grammar, Unary};
use boyi_term::{Extent, Node, Operator, Sort, Written};

use crate::formula::{modulus, nodes};
use crate::vocabulary::constant_cost;
use crate::vocabulary::numbers::{
    DIGITS, FACTORS_OF_TWO, IS_FIBONACCI, IS_POWER_OF_TWO, IS_SQUARE, LEAST_FACTOR, ODD_PART,
    PRIME_FACTORS, TIMES_PHI, TRIANGULAR_ROOT, XOR_BELOW,
};

/// A fit factorises the values of thousands of terms, which is quick only while they are below
/// this.
pub(super) const MOST_FACTORED: i64 = 1 << 24;
/// A constant that appears in the game's rules costs a formula at most `OWN_CONSTANT_COST` bits.
/// Only the first `OWN_CONSTANTS` of them above 3 get that discount.
const OWN_CONSTANT_COST: u32 = 4;
const OWN_CONSTANTS: usize = 6;
/// The extra cost of a *riddle*: arithmetic on a remainder, such as `n % 2 + k > 1`, which hides a
/// split into cases from the reader. See [`cost_of_riddles`].
pub(super) const RIDDLE_COST: u32 = 4;

type Making = fn(Written) -> Written;

const FUNCTIONS: &[(u32, Making)] = &[
    (1, |x| x % 2),
    (1, |x| x.abs()),
    (2, |x| x % 3),
    (2, |x| x + 1),
    (2, |x| x - 1),
    (3, |x| x % 4),
    (3, |x| x / 2),
    (3, |x| Written::int(2) * x),
    (4, |x| (x + 1) / 2),
    (4, |x| x + 2),
    (4, |x| x.greatest(0)),
    (4, |x| TIMES_PHI.call(&[x])),
    (5, |x| x % 5),
    (5, |x| x % 6),
    (5, |x| x * x),
    (5, |x| x * (x - 1) / 2),
    (5, |x| x * (x + 1) / 2),
    (6, |x| x * (x + 1)),
    (5, |x| x.one_bits()),
    (5, |x| x.bit_length()),
    (5, |x| FACTORS_OF_TWO.call(&[x])),
    (5, |x| ODD_PART.call(&[x])),
    (5, |x| x & -x),
    (6, |x| x / 3),
    (6, |x| x % 7),
    (6, |x| x % 8),
    (6, |x| x.root()),
    (6, |x| TRIANGULAR_ROOT.call(&[x])),
    (7, |x| x % 10),
    (7, |x| x ^ (x / 2)),
    (7, |x| XOR_BELOW.call(&[x])),
    (7, |x| DIGITS.call(&[x]).sum()),
    (7, |x| DIGITS.call(&[x]).length()),
];

const FACTORINGS: &[(u32, Making)] = &[
    (5, |x| PRIME_FACTORS.call(&[x]).length()),
    (5, |x| x / LEAST_FACTOR.call(&[x])),
    (6, |x| LEAST_FACTOR.call(&[x])),
    (7, |x| PRIME_FACTORS.call(&[x]).distinct().length()),
];

const OPERATORS: &[Binary] = &[
    Binary(Operator::Add, 2),
    Binary(Operator::Min, 2),
    Binary(Operator::Max, 2),
    Binary(Operator::Subtract, 2),
    Binary(Operator::Remainder, 2),
    Binary(Operator::Multiply, 3),
    Binary(Operator::Divide, 3),
    Binary(Operator::BitXor, 3),
    Binary(Operator::Gcd, 4),
    Binary(Operator::BitAnd, 5),
    Binary(Operator::BitOr, 6),
];

/// Yes-or-no tests of one number, each with its cost in bits.
const PROPERTIES: &[(u32, Making)] = &[
    (4, |x| IS_POWER_OF_TWO.call(&[x])),
    (5, |x| IS_FIBONACCI.call(&[x])),
    (6, |x| IS_SQUARE.call(&[x])),
];

/// Whether `term` does without bits, roots, divisors and named functions.
pub(super) fn is_arithmetic(term: Written) -> bool {
    use Operator::{BitAnd, BitLength, BitOr, BitXor, Gcd, OneBits, Root};
    nodes(term).iter().all(|part| {
        !matches!(
            part.node(),
            Node::Call(..)
                | Node::Apply(BitAnd | BitLength | BitOr | BitXor | Gcd | OneBits | Root, _)
        )
    })
}

/// The extra cost of `term` for doing arithmetic on remainders. A test such as `n % 2 + k > 1` is
/// short, but it hides a split into even and odd `n` that a reader wants to see.
pub(super) fn cost_of_riddles(term: Written) -> u32 {
    use Operator::{Add, BitXor, Divide, Max, Min, Multiply, Subtract};
    let is_riddle = |part: &Written| match part.node() {
        Node::Apply(Add | BitXor | Divide | Max | Min | Multiply | Subtract, sides) => {
            sides.iter().any(|&side| modulus(Written(side)).is_some())
        }
        _ => false,
    };
    RIDDLE_COST * nodes(term).into_iter().filter(is_riddle).count() as u32
}

pub(super) struct Vocabulary {
    pub(super) grammar: Grammar,
    pub(super) properties: Vec<Unary>,
    /// The constants of the rules, each with its successor, since "take 1 to 9 stones" has the
    /// period 10.
    pub(super) constants: Vec<Int>,
}

impl Vocabulary {
    pub(super) fn new(rules_constants: &[Int]) -> Self {
        let is_dear = |&constant: &Int| constant > 3;
        let own = rules_constants.iter().copied().filter(is_dear).take(OWN_CONSTANTS);
        let mut constants: Vec<Int> = own.flat_map(|constant| [constant, constant + 1]).collect();
        constants.sort_unstable();
        constants.dedup();
        let plain = |&(cost, build): &(u32, Making)| Unary::new(cost, build);
        let mut unary: Vec<Unary> = FUNCTIONS.iter().map(plain).collect();
        unary.extend(FACTORINGS.iter().map(|row| plain(row).up_to(MOST_FACTORED)));
        for &constant in &constants {
            unary.push(Unary::new(OWN_CONSTANT_COST, |x| x % constant));
            unary.push(Unary::new(OWN_CONSTANT_COST + 2, |x| x / constant));
        }
        let grammar =
            Grammar { unary, binary: OPERATORS.to_vec(), shows_cases: true, ..Grammar::default() };
        Self { grammar, properties: PROPERTIES.iter().map(plain).collect(), constants }
    }

    /// Like `new`, without bit operations, roots, divisors and named functions.
    pub(super) fn of_arithmetic(rules_constants: &[Int]) -> Self {
        let mut plain = Self::new(rules_constants);
        let term = Written::local("x", Sort::INTEGER);
        let x = Candidate { term, cost: 0, extent: Extent::number(1, 9), values: Vec::new() };
        let is_plain = |made: Option<Candidate>| made.is_some_and(|made| is_arithmetic(made.term));
        plain.grammar.unary.retain(|function| is_plain(function.of(&x)));
        plain.grammar.binary.retain(|operator| is_plain(operator.of(&x, &x)));
        Self { properties: Vec::new(), ..plain }
    }

    pub(super) fn cost_of(&self, constant: Int) -> u32 {
        let most = if self.constants.contains(&constant) { OWN_CONSTANT_COST } else { u32::MAX };
        constant_cost(constant).min(most)
    }
}
