//! Guesses an automaton from the values of small numbers. Nothing here has to be right: a guess
//! counts only once it is proved.

use boyi_term::Term;

use crate::automaton::{Automaton, alphabet};
use crate::numeration::Numeration;
use crate::states::{DEAD, States};
use crate::work::{Result, Steps};

/// The most numbers that an automaton is learned for.
pub(crate) const MAX_NUMBERS: usize = 4;
const MAX_STATES: usize = 600;

/// The output at some numbers, if it is known.
pub(crate) type Examples<'a> = &'a dyn Fn(&[i64]) -> Option<u64>;

/// The low digits of some numbers.
#[derive(Clone, Copy, Default)]
struct Prefix {
    numbers: [i64; MAX_NUMBERS],
    length: usize,
    /// A bit for each number whose latest digit is not 0, since that may limit its next digit.
    nonzero: u32,
}

struct Learner<'a> {
    numeration: Numeration,
    tracks: usize,
    weights: Vec<i64>,
    /// For each letter of the automaton's alphabet, the digit that it gives each number.
    digits: Vec<[i64; MAX_NUMBERS]>,
    examples: Examples<'a>,
    looked_up: usize,
}

impl Learner<'_> {
    /// `prefix` with one more letter. `None` stands for digits that no valid numeral starts with.
    fn extended(&self, prefix: Option<Prefix>, letter: usize) -> Option<Prefix> {
        let Prefix { numbers, length, nonzero } = prefix?;
        Some(Prefix {
            nonzero: self.numeration.after(nonzero, letter)?,
            numbers: std::array::from_fn(|t| {
                numbers[t] + self.digits[letter][t] * self.weights[length]
            }),
            length: length + 1,
        })
    }

    fn output(&self, prefix: Option<Prefix>) -> Option<u64> {
        prefix.map_or(Some(0), |prefix| (self.examples)(&prefix.numbers[..self.tracks]))
    }

    /// Whether the prefixes `a` and `b` have the same output, wherever both are known, after every
    /// suffix of `length` more digits.
    fn agree(&mut self, a: Option<Prefix>, b: Option<Prefix>, length: usize) -> bool {
        self.looked_up += 1;
        if length == 0 || a.is_none() && b.is_none() {
            return self.output(a).zip(self.output(b)).is_none_or(|(ours, theirs)| ours == theirs);
        }
        (0..self.digits.len()).all(|letter| {
            self.agree(self.extended(a, letter), self.extended(b, letter), length - 1)
        })
    }
}

/// An automaton that fits the `examples` of up to `digits` digits. `None` if they are too short to
/// determine one, or it would have too many states.
///
/// Prefixes are taken shortest first. Each goes to the first state whose own prefix agrees with it
/// on all suffixes of up to `lookahead` letters, or else becomes a state.
pub(crate) fn learn(
    numeration: Numeration,
    tracks: &[Term],
    digits: usize,
    lookahead: usize,
    examples: Examples,
    steps: &Steps,
) -> Result<Option<Automaton>> {
    let letters = alphabet(numeration, tracks.len())?;
    let digits_of = |letter| std::array::from_fn(|track| numeration.digit(letter, track) as i64);
    let mut learner = Learner {
        numeration,
        tracks: tracks.len(),
        weights: numeration.weights().take(digits).map(|weight| weight as i64).collect(),
        digits: (0..letters).map(digits_of).collect(),
        examples,
        looked_up: 0,
    };
    let mut prefixes = vec![None, Some(Prefix::default())];
    let mut states = States { letters, start: 1, next: vec![DEAD; letters], outputs: vec![0] };
    while let Some(&prefix) = prefixes.get(states.len()) {
        // Give up unless the examples have two more digits than this state's prefix: one for a
        // transition, and one to tell which state that leads to.
        let known = digits - prefix.map_or(0, |prefix| prefix.length);
        if known < 2 || prefixes.len() > MAX_STATES {
            return Ok(None);
        }
        states.outputs.push(learner.output(prefix).unwrap_or(0));
        for letter in 0..letters {
            let longer = learner.extended(prefix, letter);
            let mut candidates: Vec<_> = (0..prefixes.len()).collect();
            // Short suffixes first, since they tell most states apart at little cost.
            for length in 0..=lookahead.min(known - 1) {
                candidates.retain(|&state| learner.agree(longer, prefixes[state], length));
                steps.spend(8 * std::mem::take(&mut learner.looked_up))?;
            }
            states.next.push(candidates.first().copied().unwrap_or(prefixes.len()) as u32);
            if candidates.is_empty() {
                prefixes.push(longer);
            }
        }
    }
    Automaton::checked(numeration, tracks, states, steps)
}

/// An automaton in base 2 for a function of one number, where `outputs[n]` is its value at `n`.
/// `None` unless the outputs become periodic, with the first period ending in their first half.
pub(crate) fn periodic(track: Term, outputs: &[u64], steps: &Steps) -> Result<Option<Automaton>> {
    let found = (1..outputs.len() / 4).find_map(|period| {
        let breaks = |&n: &usize| outputs[n] != outputs[n + period];
        let first = (0..outputs.len() - period).rfind(breaks).map_or(0, |last| last + 1);
        (2 * (first + period) <= outputs.len()).then_some((first, period))
    });
    let Some((first, period)) = found else { return Ok(None) };
    let reduced = |n: usize| if n < first { n } else { first + (n - first) % period };
    let step = |&(value, weight): &(usize, usize), bit| {
        Ok(Some((reduced(value + bit * weight), reduced(2 * weight))))
    };
    let states = States::explore(2, (0, reduced(1)), step, |&(value, _)| outputs[value], steps)?;
    Automaton::checked(Numeration::Base(2), &[track], states, steps)
}
