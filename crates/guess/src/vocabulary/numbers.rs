//! Functions of one number.

use std::sync::LazyLock;

use boyi_cases::Int;
use boyi_term::{Datum, Extent, Sort, Subroutine, Written};

use super::{integer, needing};

/// Trial division is too slow for a judge beyond this.
const MOST_FACTORED: Int = 1 << 44;
/// A bound on the count of digits, and of prime factors, of any 128-bit number.
const MOST_DIGITS: Int = 128;

fn formula(name: &str, value: fn(Written) -> Written) -> Subroutine {
    Subroutine::formula(name, &[integer("x")], value(integer("x")))
}

/// The floor of x times the golden ratio.
pub(crate) static TIMES_PHI: LazyLock<Subroutine> =
    LazyLock::new(|| formula("times_phi", |x| (x + (Written::int(5) * x * x).root()) / 2));

/// The greatest k for which 1 + 2 + ... + k is at most x.
pub(crate) static TRIANGULAR_ROOT: LazyLock<Subroutine> =
    LazyLock::new(|| formula("triangular_root", |x| ((Written::int(8) * x + 1).root() - 1) / 2));

/// The xor of 0, 1, ..., x - 1.
pub(crate) static XOR_BELOW: LazyLock<Subroutine> =
    LazyLock::new(|| formula("xor_below", |x| (x % 2).equals(1).if_else(x - 1, 0) ^ (x / 2 % 2)));

/// How often 2 divides x; 0 for 0.
pub(crate) static FACTORS_OF_TWO: LazyLock<Subroutine> = LazyLock::new(|| {
    formula("factors_of_two", |x| ((x & -x).bit_length() - 1).greatest(0))
        .bounded_by(|of| needing(of[0], 0, Int::MAX, Extent::number(0, MOST_DIGITS)))
});

/// x without its factors of two.
pub(crate) static ODD_PART: LazyLock<Subroutine> = LazyLock::new(|| {
    formula("odd_part", |x| x.equals(0).if_else(0, x / (x & -x))).bounded_by(|of| {
        needing(of[0], 0, Int::MAX, Extent::number(of[0].values.lo.min(1), of[0].values.hi))
    })
});

pub(crate) static IS_POWER_OF_TWO: LazyLock<Subroutine> =
    LazyLock::new(|| formula("is_power_of_two", |x| x.above(0) & (x & (x - 1)).equals(0)));

pub(crate) static IS_SQUARE: LazyLock<Subroutine> =
    LazyLock::new(|| formula("is_square", |x| (x.root() * x.root()).equals(x)));

pub(crate) static IS_FIBONACCI: LazyLock<Subroutine> = LazyLock::new(|| {
    let x = integer("x");
    Subroutine::new("is_fibonacci", &[x], Sort::TRUTH, |body, _| {
        let (a, b) = (body.local("a", 0), body.local("b", 1));
        body.repeat_while(a.below(x), |body| {
            body.assign(b, a + b);
            body.assign(a, b - a);
        });
        body.give(a.equals(x));
    })
    .bounded_by(|of| Extent { peak: of[0].values.hi.saturating_mul(3), ..Extent::TRUTH })
});

/// The prime factors in ascending order, with repeats; none for 0 and 1.
pub(crate) static PRIME_FACTORS: LazyLock<Subroutine> = LazyLock::new(|| {
    let x = integer("x");
    Subroutine::new("prime_factors", &[x], Sort::LIST, |body, _| {
        let factors = body.local("factors", Written::empty(Sort::LIST));
        let d = body.local("d", 2);
        body.repeat_while((d * d).at_most(x), |body| {
            body.either(
                (x % d).equals(0),
                |body| {
                    body.push(factors, d);
                    body.assign(x, x / d);
                },
                |body| body.assign(d, d + 1),
            );
        });
        body.when(x.above(1), |body| body.push(factors, x));
        body.give(factors);
    })
    .bounded_by(|of| {
        let factors = Extent::number(2, of[0].values.hi.max(2));
        let fewest = Int::from(of[0].values.lo > 1);
        needing(of[0], 0, MOST_FACTORED, factors.sequence(fewest, MOST_DIGITS))
    })
    .computed_by(|arguments| Some(prime_factors(u64::try_from(arguments[0].int()?).ok()?)))
});

fn prime_factors(mut x: u64) -> Datum {
    let (mut factors, mut divisor) = (Vec::new(), 2);
    while divisor <= x / divisor {
        if x.is_multiple_of(divisor) {
            factors.push(Int::from(divisor));
            x /= divisor;
        } else {
            divisor += 1;
        }
    }
    factors.extend((x > 1).then_some(Int::from(x)));
    factors.into()
}

/// The least prime factor; 1 for 0 and 1.
pub(crate) static LEAST_FACTOR: LazyLock<Subroutine> = LazyLock::new(|| {
    formula("least_factor", |x| x.below(2).if_else(1, PRIME_FACTORS.call(&[x]).at(0))).bounded_by(
        |of| needing(of[0], 0, MOST_FACTORED, Extent::number(1, of[0].values.hi.max(1))),
    )
});

/// The decimal digits, the units first.
pub(crate) static DIGITS: LazyLock<Subroutine> = LazyLock::new(|| {
    let x = integer("x");
    Subroutine::new("digits", &[x], Sort::LIST, |body, _| {
        let found = body.local("found", Written::list([x % 10]));
        body.repeat_while(x.above(9), |body| {
            body.assign(x, x / 10);
            body.push(found, x % 10);
        });
        body.give(found);
    })
    .bounded_by(|of| needing(of[0], 0, Int::MAX, Extent::number(0, 9).sequence(1, MOST_DIGITS)))
});
