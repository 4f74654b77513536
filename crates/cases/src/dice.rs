//! Choices drawn from a seed or from a fuzzer's bytes, so that one generator serves both.

use arbitrary::Unstructured;

use crate::Int;

/// A source of choices. When a fuzzer's bytes run out, every choice takes its first option.
pub struct Dice<'a>(Entropy<'a>);

enum Entropy<'a> {
    Seeded(fastrand::Rng),
    Bytes(Unstructured<'a>),
}

impl<'a> Dice<'a> {
    /// Pseudo-random choices. Each `stream` of a seed is its own sequence, the same on every machine.
    pub fn seeded(seed: u64, stream: u64) -> Self {
        let mix = |x| fastrand::Rng::with_seed(x).u64(..);
        Self(Entropy::Seeded(fastrand::Rng::with_seed(mix(mix(seed) ^ stream))))
    }

    /// Dice that read each choice from a fuzzer's `bytes`.
    pub fn from_bytes(bytes: &'a [u8]) -> Self {
        Self(Entropy::Bytes(Unstructured::new(bytes)))
    }

    /// New dice, seeded from these. Use them for a long sequence, which then takes only four of a
    /// fuzzer's bytes.
    pub fn fork(&mut self) -> Dice<'static> {
        Dice::seeded(self.between(0, u32::MAX.into()) as u64, 0)
    }

    /// An integer from `lo` to `hi`, all equally likely; `lo` if there is none.
    pub fn between(&mut self, lo: Int, hi: Int) -> Int {
        if lo >= hi {
            return lo;
        }
        let span = hi.abs_diff(lo);
        let offset = match (u64::try_from(span), &mut self.0) {
            (Ok(span), _) => self.up_to(span).into(),
            (Err(_), Entropy::Seeded(rng)) => rng.u128(..=span),
            (Err(_), Entropy::Bytes(bytes)) => bytes.int_in_range(0..=span).unwrap_or(0),
        };
        lo.wrapping_add_unsigned(offset)
    }

    /// An integer from 0 to `most`. Nearly every draw fits in 64 bits, and is much faster there.
    #[inline]
    fn up_to(&mut self, most: u64) -> u64 {
        match &mut self.0 {
            _ if most == 0 => 0,
            Entropy::Seeded(rng) => rng.u64(..=most),
            Entropy::Bytes(bytes) => bytes.int_in_range(0..=most).unwrap_or(0),
        }
    }

    /// An integer from `lo` to `hi` on a logarithmic scale: its distance from `lo` is as likely to
    /// have 3 bits as 30.
    pub fn any_magnitude(&mut self, lo: Int, hi: Int) -> Int {
        let bits = Int::BITS - hi.saturating_sub(lo).max(0).leading_zeros();
        let size: u128 = 1 << self.below(bits as usize + 1);
        let [from, to] = [size / 2, size - 1].map(|distance| lo.saturating_add_unsigned(distance));
        self.between(from, hi.min(to))
    }

    /// An index below `count`.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        self.up_to(count.saturating_sub(1) as u64) as usize
    }

    /// True with probability `1 / times`.
    pub fn one_in(&mut self, times: usize) -> bool {
        self.below(times) + 1 == times
    }

    /// One of `items`, which must not be empty.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for index in 0..items.len() {
            items.swap(index, index + self.below(items.len() - index));
        }
    }
}
