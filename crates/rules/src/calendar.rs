//! The calendar game (POJ 1082, HDU 1079).

pub use jiff::civil::Date;

use crate::{Game, Outcome, Step};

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
