//! The automata of linear equations and inequalities, and of the operations on bits.

use boyi_term::Term;

use crate::automaton::{Automaton, alphabet};
use crate::numeration::Numeration;
use crate::states::States;
use crate::work::{Error, Result, Steps};

/// The largest coefficient allowed. The automaton for a sum with `k * x` has at least `k` states.
const MAX_FACTOR: i128 = 1 << 20;
const MAX_CONSTANT: u128 = 1 << 126;

/// How a linear sum is compared with 0.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Relation {
    IsZero,
    AtMostZero,
}

impl Relation {
    fn holds(self, sum: i128) -> bool {
        sum == 0 || sum < 0 && self == Self::AtMostZero
    }
}

/// The naturals at which `constant` plus each variable times its factor is in `relation`.
pub(crate) fn atom(
    numeration: Numeration,
    constant: i128,
    parts: &[(Term, i128)],
    relation: Relation,
    steps: &Steps,
) -> Result<Automaton> {
    if parts.iter().any(|part| part.1.abs() > MAX_FACTOR) || constant.unsigned_abs() > MAX_CONSTANT
    {
        return Err(Error::Unsupported("a product with so large a number"));
    }
    // A letter is one digit of each variable. Its *share* is the sum of those digits times their
    // factors: what it adds to the sum, in units of the weight of its place.
    let share = |letter| {
        let digits = (0..).map(|track| numeration.digit(letter, track) as i128);
        parts.iter().zip(digits).map(|(part, digit)| part.1 * digit).sum::<i128>()
    };
    let shares: Vec<_> = (0..alphabet(numeration, parts.len())?).map(share).collect();
    let states = match numeration {
        Numeration::Base(base) => by_carries(base.into(), constant, &shares, relation, steps)?,
        Numeration::Metallic(p) => metallic(p, constant, &shares, relation, steps)?,
    };
    Ok(Automaton::new(numeration, &Vec::from_iter(parts.iter().map(|part| part.0)), states))
}

/// The automaton of a linear comparison in an ordinary base. A state is the carry, rounded up,
/// which keeps the truth of an inequality.
fn by_carries(
    base: i128,
    constant: i128,
    shares: &[i128],
    relation: Relation,
    steps: &Steps,
) -> Result<States> {
    let step = |&carry: &i128, letter: usize| {
        let sum = carry + shares[letter];
        let can_hold = relation == Relation::AtMostZero || sum % base == 0;
        Ok(can_hold.then(|| -(-sum).div_euclid(base)))
    };
    States::explore(shares.len(), constant, step, |&carry| relation.holds(carry).into(), steps)
}

/// The automaton of a linear comparison in a [`Numeration::Metallic`], such as Fibonacci digits. At
/// each place it adds the constant's digit to `shares[letter]`, the variables' digits times their
/// factors, and feeds that sum to [`sign_test`] as one digit.
fn metallic(
    p: u8,
    constant: i128,
    shares: &[i128],
    relation: Relation,
    steps: &Steps,
) -> Result<States> {
    let numeration = Numeration::Metallic(p);
    let digits = numeration.digits(constant.abs());
    let offsets: Vec<_> = digits.iter().map(|&digit| digit as i128 * constant.signum()).collect();
    let extremes = |values: &[i128]| {
        values.iter().fold((0, 0), |(lo, hi), &value| (value.min(lo), value.max(hi)))
    };
    let (lo, hi) =
        (extremes(shares).0 + extremes(&offsets).0, extremes(shares).1 + extremes(&offsets).1);
    let test = sign_test(p.into(), lo, hi, relation, steps)?;
    let add = |state, share: i128| test.step(state, (share - lo) as usize);
    let step = |&(state, place, nonzero): &(u32, usize, u32), letter: usize| {
        let next = add(state, shares[letter] + offsets.get(place).unwrap_or(&0));
        let place = offsets.len().min(place + 1);
        Ok(numeration.after(nonzero, letter).map(|nonzero| (next, place, nonzero)))
    };
    let output = |&(state, place, _): &(u32, usize, u32)| {
        test.output(offsets[place..].iter().copied().fold(state, add))
    };
    States::explore(shares.len(), (test.start, 0, 0), step, output, steps)
}

/// The automaton that tells whether a numeral's value is in `relation` to 0. The numeral has the
/// weights of `Metallic(p)`, but any digits from `lo` to `hi`. Letter `i` is the digit `lo + i`.
///
/// It is built for the highest digit first, and then reversed. Before that, a state is the value
/// `v` of the digits so far, and their value `w` with a 0 appended. If no digit is beyond ±d, then
/// once `v >= 2d` and `w >= 3d` both stay so: the next `v` is at least `w - d`, and the next `w` at
/// least `p·w + v - (p + 1)·d`. So all such states are one, and likewise below zero. As `w` stays
/// near θ·v, where θ² = pθ + 1, only finitely many others are left.
fn sign_test(p: i128, lo: i128, hi: i128, relation: Relation, steps: &Steps) -> Result<States> {
    let d = hi.max(-lo).max(1);
    let step = |&(v, w): &(i128, i128), letter: usize| {
        let digit = lo + letter as i128;
        let (v, w) = (w + digit, p * w + v + (p + 1) * digit);
        let settled = [1, -1].into_iter().find(|sign| sign * v >= 2 * d && sign * w >= 3 * d);
        Ok(Some(settled.map_or((v, w), |sign| (sign * 2 * d, sign * 3 * d))))
    };
    let output = |&(v, _): &(i128, i128)| relation.holds(v).into();
    States::explore((hi - lo + 1) as usize, (0, 0), step, output, steps)?.reversed(steps)
}

/// The triples in base 2 whose bits satisfy `holds` at every place. Three zeros must satisfy it.
pub(crate) fn bitwise(
    tracks: &[Term],
    holds: impl Fn([bool; 3]) -> bool,
    steps: &Steps,
) -> Result<Automaton> {
    let step =
        |_: &(), letter: usize| Ok(holds([1, 2, 4].map(|bit| letter & bit != 0)).then_some(()));
    Ok(Automaton::new(Numeration::Base(2), tracks, States::explore(8, (), step, |_| 1, steps)?))
}
