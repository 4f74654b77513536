//! Ways to write a natural number in digits.

use std::fmt;

/// The weights of the digits. A number is written greedily, so it has exactly one numeral.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numeration {
    /// The powers of this base.
    Base(u8),
    /// For this `p`: 1, `p + 1`, and then `p` times the last weight plus the one before it.
    /// The ratio of the weights tends to the metallic mean, the root of θ² = pθ + 1.
    /// `Metallic(1)` is Zeckendorf's system of Fibonacci numbers.
    Metallic(u8),
}

impl Numeration {
    /// How many different digits there are, which is also the second weight.
    pub(crate) fn radix(self) -> usize {
        match self {
            Self::Base(base) => base.into(),
            Self::Metallic(p) => usize::from(p) + 1,
        }
    }

    /// The pair `(a, b)` such that `weight[n] = a * weight[n - 1] + b * weight[n - 2]`.
    pub(crate) fn recurrence(self) -> (i128, i128) {
        match self {
            Self::Base(base) => (base.into(), 0),
            Self::Metallic(p) => (p.into(), 1),
        }
    }

    /// The weights, lowest first, as far as they fit.
    pub(crate) fn weights(self) -> impl Iterator<Item = i128> {
        let (last, before) = self.recurrence();
        let next = move |&(previous, weight): &(i128, i128)| {
            Some((weight, weight.checked_mul(last)?.checked_add(previous * before)?))
        };
        std::iter::successors(Some((1, 1)), next).map(|pair| pair.1)
    }

    /// Whether `digit` is allowed when the next lower digit is not 0. For example, Zeckendorf's
    /// system forbids two adjacent ones.
    pub(crate) fn may_follow_nonzero(self, digit: usize) -> bool {
        matches!(self, Self::Base(_)) || digit + 1 < self.radix()
    }

    /// The digits of a natural number, lowest first.
    pub(crate) fn digits(self, mut number: i128) -> Vec<usize> {
        let weights: Vec<_> = self.weights().take_while(|&weight| weight <= number).collect();
        let mut digits = vec![0; weights.len()];
        for (digit, weight) in digits.iter_mut().zip(weights).rev() {
            *digit = (number / weight) as usize;
            number %= weight;
        }
        digits
    }

    /// The digit of the `track`-th number in `letter`. A letter packs one digit of each number that
    /// an automaton reads.
    pub(crate) fn digit(self, letter: usize, track: usize) -> usize {
        letter / self.place(track) % self.radix()
    }

    /// What a digit 1 of the `track`-th number adds to a letter. So `place(k)` is also how many
    /// letters there are for `k` numbers.
    pub(crate) fn place(self, track: usize) -> usize {
        self.radix().saturating_pow(track as u32)
    }

    /// Checks that `letter`, the next digit of each number, keeps every numeral valid; `None` if
    /// not. `nonzero` has a bit for each number whose previous digit was not 0. Returns those bits
    /// for `letter`.
    pub(crate) fn after(self, nonzero: u32, mut letter: usize) -> Option<u32> {
        let (mut next, mut bit) = (0, 1);
        while letter > 0 && matches!(self, Self::Metallic(_)) {
            let digit = letter % self.radix();
            if nonzero & bit != 0 && !self.may_follow_nonzero(digit) {
                return None;
            }
            next |= if digit > 0 { bit } else { 0 };
            letter /= self.radix();
            bit <<= 1;
        }
        Some(next)
    }

    /// The letters that spell `numbers`, lowest digits first, each with one digit of every number.
    /// `None` if a number is negative.
    pub(crate) fn word(self, numbers: &[i128]) -> Option<Vec<usize>> {
        let mut word = Vec::new();
        for (track, &number) in numbers.iter().enumerate() {
            if number < 0 {
                return None;
            }
            let digits = self.digits(number);
            word.resize(word.len().max(digits.len()), 0);
            for (letter, digit) in word.iter_mut().zip(digits) {
                *letter += digit * self.place(track);
            }
        }
        Some(word)
    }

    /// The inverse of [`Self::word`], for a word of `tracks` numbers. `None` if a number is too
    /// large.
    pub(crate) fn numbers(self, word: &[usize], tracks: usize) -> Option<Vec<i128>> {
        let number = |track| {
            let mut weights = self.weights();
            word.iter().try_fold(0i128, |total, &letter| {
                total.checked_add(weights.next()?.checked_mul(self.digit(letter, track) as i128)?)
            })
        };
        (0..tracks).map(number).collect()
    }
}

impl fmt::Display for Numeration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Self::Base(base) = self {
            return write!(f, "base {base}");
        }
        let first: Vec<_> = self.weights().take(5).map(|weight| weight.to_string()).collect();
        let name = if *self == Self::Metallic(1) { "Zeckendorf's system" } else { "the system" };
        write!(f, "{name} with the weights {}, ...", first.join(", "))
    }
}
