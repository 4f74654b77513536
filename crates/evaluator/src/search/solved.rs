//! The value of a solved position, and of several parts together.

use boyi_search::Nimber;

use crate::stop::{Result, Stop};

/// In place of a Grundy value: the mover can end the whole game with a win.
pub(super) const INSTANT_WIN: i64 = -1;

/// A table's entry for a position that is solved. It is odd, and so neither absent nor open.
#[derive(Clone, Copy)]
pub(crate) struct Solved(pub(super) i64);

impl Solved {
    #[inline]
    pub(super) fn new(value: i64, is_over: bool) -> Result<Self> {
        let shifted = value.checked_mul(4).ok_or(Stop::NeedsGraph)?;
        Ok(Self(shifted | i64::from(is_over) << 1 | 1))
    }

    /// What the goal asks for; or, if the game is over, what the ending is worth.
    #[inline]
    pub(crate) fn value(self) -> i64 {
        self.0 >> 2
    }

    /// Whether `moves` gave a bare ending.
    #[inline]
    pub(crate) fn is_over(self) -> bool {
        self.0 & 2 != 0
    }
}

/// What several parts come to, by their Grundy values.
#[derive(Clone, Copy, Default)]
pub(crate) struct Total {
    pub(super) piles: i64,
    pub(super) has_instant_win: bool,
    /// The best bare ending among them.
    pub(crate) over: Option<i64>,
}

impl Total {
    #[inline]
    pub(crate) fn of(part: Solved) -> Self {
        match part.value() {
            worth if part.is_over() => Self { over: Some(worth), ..Self::default() },
            INSTANT_WIN => Self { has_instant_win: true, ..Self::default() },
            piles => Self { piles, ..Self::default() },
        }
    }

    #[inline]
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            piles: self.piles ^ other.piles,
            has_instant_win: self.has_instant_win | other.has_instant_win,
            over: self.over.max(other.over),
        }
    }

    /// `None` for a draw.
    pub(crate) fn nimber(self) -> Option<Nimber> {
        match self.over {
            Some(0) => None,
            Some(..0) => Some(Nimber::Pile(0)),
            None if !self.has_instant_win => Some(Nimber::Pile(self.piles as u32)),
            _ => Some(Nimber::InstantWin),
        }
    }

    pub(crate) fn worth(self) -> i64 {
        self.over.unwrap_or(if self.has_instant_win || self.piles != 0 { 1 } else { -1 })
    }
}
