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
/// Moving to the next day wins, unless that day may be the first of an odd month, or is 30
/// September or 30 November.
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

#[cfg(test)]
mod tests {
    use super::*;

    /// Every date from 1900-01-01 to the goal.
    fn dates() -> Vec<(u64, u64, u64)> {
        let days = |year: u64, month| match month {
            2 if year.is_multiple_of(4) && year != 1900 => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        let months = (1900..=2001).flat_map(|year| (1..=12).map(move |month| (year, month)));
        let dates = months.flat_map(|(y, m)| (1..=days(y, m)).map(move |day| (y, m, day)));
        dates.take_while(|&date| date <= (2001, 11, 4)).collect()
    }

    #[test]
    fn agrees_with_search() {
        let dates = dates();
        let mut lost = vec![false; dates.len()];
        for (today, &(year, month, day)) in dates.iter().enumerate().rev() {
            let next_month = (year + month / 12, month % 12 + 1, day);
            let by_month = dates.binary_search(&next_month).is_ok_and(|date| lost[date]);
            let by_day = lost.get(today + 1) == Some(&true);
            lost[today] = !by_day && !by_month;
            assert_eq!(first_wins(month, day), !lost[today], "{year}-{month}-{day}");
            let is_right = match winning_move(month, day) {
                Some(Advance::Day) => by_day,
                Some(Advance::Month) => by_month,
                None => lost[today],
            };
            assert!(is_right, "the move on {year}-{month}-{day}");
        }
    }
}
