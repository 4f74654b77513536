//! "Ervin and Joker", which is also "Adrien and Austin" (ICPC Nanjing 2018 A).

use smallvec::smallvec;

use crate::{Game, Piles, Step, piles};

/// Take 1 to `k` adjacent cards. Gaps do not close, so a position is the length of each row.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ErvinJoker {
    /// The most cards in one move.
    pub k: u64,
}

/// Take `take` cards from the row at index `row`, leaving `left` cards before them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cut {
    /// The index of the row, from 0.
    pub row: usize,
    /// The cards left before the gap.
    pub left: u64,
    /// The cards taken.
    pub take: u64,
}

impl Game for ErvinJoker {
    type Position = Piles;
    type Move = Cut;

    fn moves(&self, rows: &Piles) -> impl Iterator<Item = Cut> {
        rows.iter().enumerate().flat_map(move |(row, &cards)| {
            (1..=cards.min(self.k))
                .flat_map(move |take| (0..=cards - take).map(move |left| Cut { row, left, take }))
        })
    }

    fn play(&self, rows: &Piles, &Cut { row, left, take }: &Cut) -> Option<Step<Piles>> {
        if !(1..=self.k).contains(&take) {
            return None;
        }
        let right = rows.get(row)?.checked_sub(left)?.checked_sub(take)?;
        let mut next = Piles::from_slice(&rows[..row]);
        next.extend([left, right].into_iter().filter(|&cards| cards > 0));
        next.extend_from_slice(&rows[row + 1..]);
        Some(Step::To(next))
    }

    #[inline]
    fn normalise(&self, rows: &mut Piles) {
        piles::tidy(rows);
    }

    fn parts(&self, rows: &Piles) -> impl Iterator<Item = Piles> {
        rows.iter().map(|&cards| smallvec![cards])
    }

    #[inline]
    fn number(&self, rows: &Piles) -> Option<u64> {
        piles::number(rows)
    }

    fn heap_bytes(&self, rows: &Piles) -> usize {
        piles::heap_bytes(rows)
    }
}
