//! The calendar game.

use boyi_cases::{Case, Dice, Expr, Field, Format, Int, Tests};
use boyi_formulas::calendar as formula;
use boyi_game::Outcome;
use boyi_harness::Differential;
use boyi_rules::calendar::{Advance, Calendar, Date, GOAL};

use crate::Entry;

/// The game, as the catalog lists it.
pub fn entry() -> Entry {
    Entry {
        source: "POJ 1082, HDU 1079",
        rules: "Move a date to the next day, or to the same day of the next month. Reaching 2001-11-04 wins.",
        rules_file: include_str!("../rules/calendar.py"),
        needles: Vec::new(),
        problem: Box::new(game()),
    }
}

fn game() -> Differential<Calendar> {
    Differential::new(
        "calendar",
        format(),
        |case| (Calendar, date(case.int(0), case.int(1), case.int(2))),
        |_, date| formula::first_wins(date.month() as u64, date.day() as u64),
    )
    .words(&["YES", "NO"])
    .sample("3\n2001 11 3\n2001 11 2\n2001 10 3\n", "YES\nNO\nNO\n")
    .limits(1.0, 32)
    .ignore_case(false)
    .assumed_case_cap()
    .boxes(&[&[("year", FIRST_YEAR, LAST_YEAR)]], &[])
    .usual_table(&[("year", 2000, LAST_YEAR), ("month", 1, 12), ("day", 1, 31)])
    .best_move(best_move)
    .hard_case(hard_case)
    .case_of(|_, date| Case::of_ints([date.year().into(), date.month().into(), date.day().into()]))
    .describe(describe)
    .show(Date::to_string)
    .mistake("parity-only", "Uses month + day alone", |case| parity_except(case, &[]))
    .mistake("forgets-november", "Knows 30 September only", |case| parity_except(case, &[9]))
    .mistake("forgets-september", "Knows 30 November only", |case| parity_except(case, &[11]))
}

fn format() -> Format {
    let (year, month) = (Expr::field("year"), Expr::field("month"));
    let line = vec![
        Field::int("year", FIRST_YEAR, LAST_YEAR),
        Field::int("month", 1, Expr::call("last_month", last_month, vec![year.clone()])),
        Field::int("day", 1, Expr::call("last_day", last_day, vec![year, month])),
    ];
    Format::new(Tests::Count { max: 100_000 }, vec![line]).expect("the format is well formed")
}

const FIRST_YEAR: Int = 1900;
const LAST_YEAR: Int = 2001;

fn date(year: Int, month: Int, day: Int) -> Date {
    Date::new(year as i16, month as i8, day as i8).expect("the format allows only real dates")
}

fn last_month(year: &[Int]) -> Int {
    date(year[0], 12, 31).min(GOAL).month().into()
}

fn last_day(year_and_month: &[Int]) -> Int {
    date(year_and_month[0], year_and_month[1], 1).last_of_month().min(GOAL).day().into()
}

/// The parity rule, with the 30th of these months as exceptions.
fn parity_except(case: &Case, months: &[Int]) -> Outcome {
    let (month, day) = (case.int(1), case.int(2));
    Outcome::from_win((month + day) % 2 == 0 || (day == 30 && months.contains(&month)))
}

fn best_move(_: &Calendar, date: &Date) -> Option<Advance> {
    let advance = formula::winning_move(date.month() as u64, date.day() as u64)?;
    Some(if advance == formula::Advance::Day { Advance::Day } else { Advance::Month })
}

fn hard_case(dice: &mut Dice, _: Int, _: usize) -> Case {
    let (any_year, any_month) = (dice.between(FIRST_YEAR, LAST_YEAR), dice.between(1, 12));
    let year = dice.pick(&[any_year, any_year / 4 * 4, FIRST_YEAR, 2000, LAST_YEAR]);
    Case::of_ints([
        year,
        dice.pick(&[any_month, any_month, 2, 12]),
        dice.pick(&[31, 30, 29, 28, 1, 4]),
    ])
}

fn describe(_: &Calendar, advance: &Advance) -> String {
    format!("go to the next {}", if *advance == Advance::Day { "day" } else { "month" })
}
