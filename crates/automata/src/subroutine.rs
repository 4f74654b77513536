//! An automaton as a function of `boyi_term`, which prints as Python and as C++.

use boyi_term::{Body, Extent, Sort, Subroutine, Written};

use crate::automaton::Automaton;
use crate::numeration::Numeration;

/// In every numeration, a digit's weight is at most this many times that of the digit below it.
const MAX_RATIO: i128 = 10;

fn list(numbers: impl Iterator<Item = i128>) -> Written {
    Written::list(numbers)
}

fn extent(numbers: &[Extent]) -> Extent {
    let greatest = numbers.iter().map(|number| number.values.hi).max().unwrap_or(0);
    let weights = Extent::number(0, greatest.saturating_add(1).saturating_mul(MAX_RATIO));
    let are_natural = numbers.iter().all(|number| number.values.lo >= 0);
    Extent::number(0, u64::BITS.into()).after(numbers).after(&[weights]).requiring(are_natural)
}

impl Automaton {
    /// How many entries its table of transitions has.
    pub fn transitions(&self) -> usize {
        self.states.next.len()
    }

    /// The automaton as a printable function, with a parameter for each number that it reads. The
    /// function returns `value(output)`, which must lie from 0 to 64.
    pub fn subroutine(&self, name: &str, value: impl Fn(u64) -> i128) -> Subroutine {
        let names = (0..self.tracks.len()).map(|nth| format!("x{nth}"));
        let numbers = Vec::from_iter(names.map(|name| Written::local(&name, Sort::INTEGER)));
        let states = &self.states;
        let write = |body: &mut Body, _| {
            let next = body.local("successor", list(states.next.iter().map(|&state| state.into())));
            let state = body.local("state", i128::from(states.start));
            let read = |body: &mut Body, letter: Written| {
                body.assign(state, next.at(state * states.letters as i128 + letter));
            };
            for_each_letter(body, self.numeration, &numbers, read);
            body.give(list(states.outputs.iter().map(|&output| value(output))).at(state));
        };
        Subroutine::new(name, &numbers, Sort::INTEGER, write).bounded_by(extent)
    }
}

/// Generates a loop over the digit places of `numbers`, lowest first. `read` generates its body
/// from the letter, which packs each number's digit at that place.
fn for_each_letter(
    body: &mut Body,
    numeration: Numeration,
    numbers: &[Written],
    read: impl Fn(&mut Body, Written),
) {
    let Some(greatest) = numbers.iter().copied().reduce(Written::greatest) else { return };
    let letter = |digit: &dyn Fn(Written) -> Written| {
        let higher = numbers.iter().enumerate().skip(1);
        higher.fold(digit(numbers[0]), |sum, (track, &x)| {
            sum + digit(x) * numeration.place(track) as i128
        })
    };
    match numeration {
        Numeration::Base(base) => body.repeat_while(greatest.above(0), |body| {
            read(body, letter(&|x| x % i128::from(base)));
            numbers.iter().for_each(|&x| body.assign(x, x / i128::from(base)));
        }),
        Numeration::Metallic(p) => {
            let weights = body.local("weights", list(numeration.weights().take(2)));
            let last = if p == 1 { weights.back(1) } else { weights.back(1) * i128::from(p) };
            body.repeat_while(weights.back(1).at_most(greatest), |body| {
                body.push(weights, last + weights.back(2))
            });
            let letters = body.local("letters", Written::empty(Sort::LIST));
            let [weight, each] =
                ["weight", "letter"].map(|name| Written::local(name, Sort::INTEGER));
            body.for_each(&[weight], weights.reversed(), |body| {
                body.push(letters, letter(&|x| x / weight));
                numbers.iter().for_each(|&x| body.assign(x, x % weight));
            });
            body.for_each(&[each], letters.reversed(), |body| read(body, each));
        }
    }
}
