//! Words on numbers and truths. Division rounds down, as in Python, and divisors are positive.

use boyi_cases::Int;
use num_integer::Integer;

use super::Binding::{self, And, Bitwise, Comparison, Or, Product, Sum};
use super::Meaning::{Binary, Unary};
use super::{Meaning, Sort, Span, Spelling, Word, call};

/// Trial division is too slow beyond this.
const MOST_FACTORED: Int = 1 << 32;
/// Five times its square still fits in 128 bits.
const MOST_SQUARED: Int = 1 << 61;

type SpanOf = fn(Span, Span) -> Option<Span>;

const fn number(meaning: Meaning, span: SpanOf, python: Spelling, cpp: Spelling) -> Word {
    Word { meaning, span, gives: Some(Sort::Number), python, cpp }
}

const fn truth(meaning: Meaning, span: SpanOf, python: Spelling, cpp: Spelling) -> Word {
    Word { meaning, span, gives: Some(Sort::Truth), python, cpp }
}

const fn operator(meaning: Meaning, span: SpanOf, text: &'static str, binding: Binding) -> Word {
    number(meaning, span, Spelling(text, binding), Spelling(text, binding))
}

/// A word whose helper has one name in both languages.
const fn function(meaning: fn(Int) -> Option<Int>, span: SpanOf, text: &'static str) -> Word {
    number(Unary(meaning), span, call(text), call(text))
}

const fn comparison(meaning: fn(Int, Int) -> Option<Int>, text: &'static str) -> Word {
    truth(Binary(meaning), any_truth, Spelling(text, Comparison), Spelling(text, Comparison))
}

fn any_truth(_: Span, _: Span) -> Option<Span> {
    Some(Span::TRUTH)
}

fn quotient(a: Int, b: Int) -> Option<Int> {
    // Dividing in 128 bits is several times slower.
    match (u32::try_from(a), u32::try_from(b)) {
        (Ok(a), Ok(b)) => a.checked_div(b).map(Int::from),
        _ => (b > 0).then(|| a.div_euclid(b)),
    }
}

fn root(x: Int) -> Option<Int> {
    u64::try_from(x).map_or_else(|_| x.checked_isqrt(), |x| Some(x.isqrt().into()))
}

fn is_square(x: Int) -> bool {
    root(x).is_some_and(|root| root * root == x)
}

fn five_squares(x: Int) -> Option<Int> {
    x.checked_mul(x)?.checked_mul(5)
}

fn prime_factors(x: Int) -> Option<Int> {
    let mut rest = u64::try_from(x).ok().filter(|_| x <= MOST_FACTORED)?;
    let (mut count, mut divisor) = (0, 2);
    while divisor * divisor <= rest {
        if rest % divisor == 0 {
            (rest, count) = (rest / divisor, count + 1);
        } else {
            divisor += 1;
        }
    }
    Some(count + Int::from(rest > 1))
}

fn digit_sum(mut x: Int) -> Option<Int> {
    let mut sum = 0;
    while x > 0 {
        let rest = quotient(x, 10)?;
        (sum, x) = (sum + x - 10 * rest, rest);
    }
    Some(sum)
}

pub(crate) static ADD: Word =
    operator(Binary(Int::checked_add), |a, b| Some(a.plus(b)), "{0} + {1}", Sum);
pub(crate) static SUBTRACT: Word =
    operator(Binary(Int::checked_sub), |a, b| Some(a.minus(b)), "{0} - {1}", Sum);
pub(crate) static MULTIPLY: Word =
    operator(Binary(Int::checked_mul), |a, b| Some(a.times(b)), "{0} * {1}", Product);
pub(crate) static XOR: Word =
    operator(Binary(|a, b| Some(a ^ b)), |a, b| a.either(b).bitwise(), "{0} ^ {1}", Bitwise);
pub(crate) static BIT_AND: Word =
    operator(Binary(|a, b| Some(a & b)), |a, b| a.either(b).bitwise(), "{0} & {1}", Bitwise);

pub(crate) static DIVIDE: Word = number(
    Binary(quotient),
    |a, b| b.needing(1, Int::MAX, a.either(Span::new(0, 0))),
    Spelling("{0} // {1}", Product),
    call("floor_div($0, $1)"),
);
pub(crate) static REMAINDER: Word = number(
    Binary(|a, b| a.checked_sub(quotient(a, b)?.checked_mul(b)?)),
    |_, b| b.needing(1, Int::MAX, Span::new(0, b.hi - 1)),
    Spelling("{0} % {1}", Product),
    call("floor_mod($0, $1)"),
);

/// The plain C++ operator, which means the same as `word` on numbers that are not negative.
pub(crate) fn truncating(word: &Word) -> Option<Spelling> {
    let plain = [(&DIVIDE, "{0} / {1}"), (&REMAINDER, "{0} % {1}")];
    plain.into_iter().find(|pair| pair.0 == word).map(|pair| Spelling(pair.1, Product))
}

pub(crate) static MIN: Word = number(
    Binary(|a, b| Some(a.min(b))),
    |a, b| Some(a.either(b)),
    call("min($0, $1)"),
    call("std::min<Int>($0, $1)"),
);
pub(crate) static MAX: Word = number(
    Binary(|a, b| Some(a.max(b))),
    |a, b| Some(a.either(b)),
    call("max($0, $1)"),
    call("std::max<Int>($0, $1)"),
);
pub(crate) static DISTANCE: Word = number(
    Binary(|a, b| a.checked_sub(b)?.checked_abs()),
    |a, b| Some(Span::new(0, a.minus(b).magnitude())),
    call("abs({0} - {1})"),
    call("apart($0, $1)"),
);
pub(crate) static GCD: Word = number(
    Binary(|a, b| Some(a.gcd(&b))),
    |a, b| a.either(b).needing(0, Int::MAX, Span::new(a.lo.max(b.lo).min(1), a.hi.max(b.hi))),
    call("gcd($0, $1)"),
    call("gcd($0, $1)"),
);

/// The floor of x times the golden ratio.
pub(crate) static GOLDEN: Word = function(
    |x| Some((x + root(five_squares(x)?)?) / 2),
    |a, _| a.needing(0, MOST_SQUARED, Span::new(0, a.hi.saturating_mul(2))),
    "times_phi($0)",
);
pub(crate) static ROOT: Word = function(root, |a, _| a.up_from_zero(), "isqrt($0)");
/// The greatest k for which 1 + 2 + ... + k is at most x.
pub(crate) static TRIANGULAR_ROOT: Word = function(
    |x| Some((root(x.checked_mul(8)?.checked_add(1)?)? - 1) / 2),
    |a, _| a.needing(0, MOST_SQUARED / 4, Span::new(0, a.hi)),
    "triangular_root($0)",
);
pub(crate) static ONE_BITS: Word = function(
    |x| Some(x.count_ones().into()),
    |a, _| a.needing(0, Int::MAX, Span::new(0, 128)),
    "one_bits($0)",
);
pub(crate) static BIT_LENGTH: Word = function(
    |x| Some((Int::BITS - x.leading_zeros()).into()),
    |a, _| a.needing(0, Int::MAX, Span::new(0, 128)),
    "bit_length($0)",
);
/// How often 2 divides x; 0 for 0.
pub(crate) static TWOS: Word = function(
    |x| Some((x.trailing_zeros() % Int::BITS).into()),
    |a, _| a.needing(0, Int::MAX, Span::new(0, 128)),
    "factors_of_two($0)",
);
pub(crate) static ODD_PART: Word = function(
    |x| Some(x >> (x.trailing_zeros() % Int::BITS)),
    |a, _| a.needing(0, Int::MAX, Span::new(a.lo.min(1), a.hi)),
    "odd_part($0)",
);
/// Counted with repeats; none for 0 and 1.
pub(crate) static PRIME_FACTORS: Word = function(
    prime_factors,
    |a, _| a.needing(0, MOST_FACTORED, Span::new(0, 32)),
    "prime_factors($0)",
);
pub(crate) static DIGIT_SUM: Word =
    function(digit_sum, |a, _| a.needing(0, Int::MAX, Span::new(0, 400)), "digit_sum($0)");
pub(crate) static PAIRS: Word = function(
    |x| Some(x.checked_mul(x.checked_sub(1)?)? / 2),
    |a, _| a.needing(0, Int::MAX, Span::new(0, a.times(a).hi)),
    "pairs($0)",
);

pub(crate) static IS_POWER_OF_TWO: Word = truth(
    Unary(|x| Some((x > 0 && x.count_ones() == 1).into())),
    any_truth,
    call("is_power_of_two($0)"),
    call("is_power_of_two($0)"),
);
pub(crate) static IS_SQUARE: Word = truth(
    Unary(|x| Some(is_square(x).into())),
    |a, _| a.needing(0, Int::MAX, Span::TRUTH),
    call("is_square($0)"),
    call("is_square($0)"),
);
pub(crate) static IS_FIBONACCI: Word = truth(
    Unary(|x| five_squares(x).map(|y| (is_square(y - 4) || is_square(y + 4)).into())),
    |a, _| a.needing(0, MOST_SQUARED, Span::TRUTH),
    call("is_fibonacci($0)"),
    call("is_fibonacci($0)"),
);

pub(crate) static EQUAL: Word = comparison(|a, b| Some((a == b).into()), "{0} == {1}");
pub(crate) static UNEQUAL: Word = comparison(|a, b| Some((a != b).into()), "{0} != {1}");
pub(crate) static GREATER: Word = comparison(|a, b| Some((a > b).into()), "{0} > {1}");
pub(crate) static AT_MOST: Word = comparison(|a, b| Some((a <= b).into()), "{0} <= {1}");

pub(crate) static NOT: Word = truth(
    Unary(|a| Some((a == 0).into())),
    any_truth,
    Spelling("not {1}", Comparison),
    call("!{0}"),
);
pub(crate) static BOTH: Word = truth(
    Binary(|a, b| Some(a & b)),
    any_truth,
    Spelling("{0} and {1}", And),
    Spelling("{0} && {1}", And),
);
pub(crate) static EITHER: Word = truth(
    Binary(|a, b| Some(a | b)),
    any_truth,
    Spelling("{0} or {1}", Or),
    Spelling("{0} || {1}", Or),
);
