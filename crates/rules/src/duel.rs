//! Tokitsukaze's duel (Codeforces 1191E, 1190C).

use std::hash::Hash;
use std::marker::PhantomData;

use boyi_game::{Dense, Game, Outcome, Step};

/// Set exactly `k` adjacent cards of `n` to one face. Whoever leaves the row uniform wins.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Duel<R = Vec<bool>> {
    n: usize,
    k: usize,
    row: PhantomData<R>,
}

/// Set the `k` cards from index `at` to `face`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// The index of the first card set, from 0.
    pub at: usize,
    /// What the cards then show.
    pub face: bool,
}

impl Duel {
    /// The duel on rows of `n` cards.
    pub fn new(n: usize, k: usize) -> Self {
        Self { n, k, row: PhantomData }
    }

    /// The same duel and row with a bit for each card, if they fit in a word.
    pub fn packed(&self, row: &[bool]) -> Option<(Duel<u64>, u64)> {
        let bits = || row.iter().rev().fold(0, |bits, &card| 2 * bits + u64::from(card));
        (self.n < 64).then(|| (Duel { n: self.n, k: self.k, row: PhantomData }, bits()))
    }
}

impl<R> Duel<R> {
    /// How many cards a move sets.
    pub fn k(&self) -> usize {
        self.k
    }
}

impl<R: Row> Game for Duel<R> {
    type Position = R;
    type Move = Window;

    fn moves(&self, _row: &R) -> impl Iterator<Item = Window> {
        let starts = 0..(self.n + 1).saturating_sub(self.k);
        starts.flat_map(|at| [false, true].map(|face| Window { at, face }))
    }

    #[inline]
    fn play(&self, row: &R, &Window { at, face }: &Window) -> Option<Step<R>> {
        if at > self.n.checked_sub(self.k)? {
            return None;
        }
        let next = row.with(at, self.k, face);
        Some(if next.is_all(self.n, face) { Step::End(Outcome::Win) } else { Step::To(next) })
    }

    #[inline]
    fn number(&self, row: &R) -> Option<u64> {
        row.bits()
    }

    fn heap_bytes(&self, row: &R) -> usize {
        row.bits().map_or(self.n, |_| 0)
    }
}

impl Dense for Duel<u64> {
    fn positions(&self) -> u64 {
        1 << self.n
    }

    #[inline]
    fn position(&self, number: u64) -> u64 {
        number
    }
}

/// A way to store a row of cards.
pub trait Row: Clone + Eq + Hash {
    /// The row with the `count` cards from index `at` set to `face`.
    fn with(&self, at: usize, count: usize, face: bool) -> Self;
    /// Whether all `n` cards show `face`.
    fn is_all(&self, n: usize, face: bool) -> bool;
    /// The row as a word, if that is how it is stored.
    fn bits(&self) -> Option<u64>;
}

impl Row for Vec<bool> {
    fn with(&self, at: usize, count: usize, face: bool) -> Self {
        let mut next = self.clone();
        next[at..at + count].fill(face);
        next
    }

    fn is_all(&self, _n: usize, face: bool) -> bool {
        !self.contains(&!face)
    }

    fn bits(&self) -> Option<u64> {
        None
    }
}

impl Row for u64 {
    #[inline]
    fn with(&self, at: usize, count: usize, face: bool) -> Self {
        let window = ((1 << count) - 1) << at;
        if face { self | window } else { self & !window }
    }

    #[inline]
    fn is_all(&self, n: usize, face: bool) -> bool {
        *self == if face { (1 << n) - 1 } else { 0 }
    }

    #[inline]
    fn bits(&self) -> Option<u64> {
        Some(*self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::steps;

    const WIN: Step<Vec<bool>> = Step::End(Outcome::Win);

    fn row(cards: &str) -> Vec<bool> {
        cards.bytes().map(|card| card == b'1').collect()
    }

    #[test]
    fn sets_k_adjacent_cards_and_a_uniform_row_wins() {
        let to = |cards| Step::To(row(cards));
        assert_eq!(
            steps(&Duel::new(4, 2), &row("0101")),
            ["0001", "1101", "0001", "0111", "0100", "0111"].map(to)
        );
        assert_eq!(steps(&Duel::new(3, 2), &row("011")), [to("001"), WIN, WIN, to("011")]);
        assert_eq!(steps(&Duel::new(2, 2), &row("00")), [WIN, WIN]);
        assert_eq!(Duel::new(5, 3).k(), 3);
    }

    #[test]
    fn refuses_a_window_past_the_end() {
        assert_eq!(Duel::new(3, 2).play(&row("010"), &Window { at: 2, face: true }), None);
        assert_eq!(Duel::new(3, 4).play(&row("010"), &Window { at: 0, face: true }), None);
        assert_eq!(Duel::new(3, 5).moves(&row("010")).count(), 0);
    }

    #[test]
    fn packed_rows_play_like_plain_ones() {
        for (n, k) in (1..=5).flat_map(|n| (1..=n).map(move |k| (n, k))) {
            let game = Duel::new(n, k);
            for number in 0..1 << n {
                let cards: Vec<bool> = (0..n).map(|i| number >> i & 1 == 1).collect();
                let (packed, bits) = game.packed(&cards).unwrap();
                assert_eq!(packed.positions(), 1 << n);
                assert_eq!((packed.number(&bits), packed.position(number)), (Some(number), bits));
                let pack = |step| match step {
                    Step::To::<Vec<bool>>(next) => Step::To(game.packed(&next).unwrap().1),
                    Step::End(outcome) => Step::End(outcome),
                };
                let expected: Vec<_> = steps(&game, &cards).into_iter().map(pack).collect();
                assert_eq!(steps(&packed, &bits), expected);
            }
        }
    }

    #[test]
    fn up_to_63_cards_are_packed() {
        let (packed, bits) = Duel::new(63, 63).packed(&[true; 63]).unwrap();
        assert_eq!((bits, packed.heap_bytes(&bits)), (u64::MAX / 2, 0));
        assert_eq!(steps(&packed, &bits), [Outcome::Win; 2].map(Step::End));
        let (game, cards) = (Duel::new(64, 1), vec![true; 64]);
        assert_eq!(game.packed(&cards), None);
        assert_eq!((game.number(&cards), game.heap_bytes(&cards)), (None, 64));
    }
}
