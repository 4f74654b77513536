//! Move a date on by a day or a month; whoever reaches 2001-11-04 wins.
//!
//! The year plays no part. The claims hold for every real date up to the goal.

/// Which way to move the date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advance {
    /// To the next day.
    Day,
    /// To the same day of the next month.
    Month,
}

/// The first player wins when `month + day` is even, and on 30 September and 30 November.
///
/// The goal has an odd sum. From an odd sum every move gives an even one, except from those two
/// dates, whose next days are 10-01 and 12-01. From an even sum an odd one is always in reach. O(1).
///
/// ```
/// use boyi_formulas::calendar::first_wins;
/// assert!(first_wins(11, 3));
/// assert!(!first_wins(11, 2));
/// assert!(first_wins(9, 30));
/// ```
pub fn first_wins(month: u64, day: u64) -> bool {
    month % 2 == day % 2 || matches!((month, day), (9 | 11, 30))
}

/// A winning move, if the date is won. O(1).
///
/// The next day serves unless it may be the first of an odd month, or is one of the two exceptions.
///
/// ```
/// use boyi_formulas::calendar::{Advance, winning_move};
/// assert_eq!(winning_move(4, 30), Some(Advance::Month));
/// ```
pub fn winning_move(month: u64, day: u64) -> Option<Advance> {
    first_wins(month, day).then_some(match (month, day) {
        (2, 28) | (4 | 6, 30) | (9 | 11, 29) => Advance::Month,
        _ => Advance::Day,
    })
}
