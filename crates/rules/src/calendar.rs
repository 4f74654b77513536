//! The calendar game (POJ 1082, HDU 1079).

pub use jiff::civil::Date;

use boyi_game::{Game, Outcome, Step};

/// The date to reach.
pub const GOAL: Date = Date::constant(2001, 11, 4);

/// Move a date forward. Reaching [`GOAL`] wins, and passing it loses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Calendar;

/// Which way to move the date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advance {
    /// To the next day.
    Day,
    /// To the same day of the next month, if there is one.
    Month,
}

impl Game for Calendar {
    type Position = Date;
    type Move = Advance;

    fn moves(&self, _date: &Date) -> impl Iterator<Item = Advance> {
        [Advance::Day, Advance::Month].into_iter()
    }

    fn play(&self, date: &Date, advance: &Advance) -> Option<Step<Date>> {
        let next = match advance {
            Advance::Day => date.tomorrow().ok()?,
            Advance::Month => {
                date.last_of_month().tomorrow().ok()?.with().day(date.day()).build().ok()?
            }
        };
        Some(if next < GOAL { Step::To(next) } else { Step::End(Outcome::from_win(next == GOAL)) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::steps;

    fn to(year: i16, month: i8, day: i8) -> Step<Date> {
        Step::To(Date::constant(year, month, day))
    }

    fn from(year: i16, month: i8, day: i8) -> Vec<Step<Date>> {
        steps(&Calendar, &Date::constant(year, month, day))
    }

    #[test]
    fn moves_on_by_a_day_or_a_month() {
        assert_eq!(from(1924, 12, 19), [to(1924, 12, 20), to(1925, 1, 19)]);
        assert_eq!(from(1999, 12, 31), [to(2000, 1, 1), to(2000, 1, 31)]);
    }

    #[test]
    fn the_next_month_must_have_the_day() {
        assert_eq!(from(2001, 3, 31), [to(2001, 4, 1)]);
        assert_eq!(from(1900, 1, 29), [to(1900, 1, 30)]);
        assert_eq!(from(2000, 1, 29), [to(2000, 1, 30), to(2000, 2, 29)]);
        assert_eq!(steps(&Calendar, &Date::MAX), []);
    }

    #[test]
    fn reaching_the_goal_wins_and_passing_it_loses() {
        assert_eq!(from(2001, 11, 3), [Outcome::Win, Outcome::Loss].map(Step::End));
        assert_eq!(from(2001, 10, 4), [to(2001, 10, 5), Step::End(Outcome::Win)]);
        assert_eq!(from(2001, 11, 4), [Outcome::Loss, Outcome::Loss].map(Step::End));
    }
}
