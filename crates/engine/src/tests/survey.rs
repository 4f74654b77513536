//! Solved cases for a caller that fits formulas.

use boyi_cases::{Case, Tests};

use super::toy::{BILLION, Sticks, wins, word};
use crate::{Answer, Halt, Survey};

#[test]
fn a_survey_solves_by_search_alone_and_ranks_the_smallest_without_gaps() {
    let sticks = Sticks::guessing(|n| !wins(n));
    let mut survey = Survey::new(&sticks, 1, Halt::default());
    survey.extend(30_000_000).unwrap();
    assert!(survey.solved().iter().all(|it| it.answer.text == word(wins(it.case.int(0)))));
    let ranked = survey.solved().iter().filter_map(|it| Some((it.rank?.0 as i128, it.case.int(0))));
    assert_eq!(ranked.filter(|(rank, n)| rank == n).count(), survey.census().count);
    assert!(survey.census().count > 100 && survey.solved().len() > survey.census().count);

    let beyond = Case::of_ints([BILLION]);
    assert!(survey.ask(&beyond, 1000).unwrap().found().is_none());
    assert!(survey.abandoned().contains(&beyond));
}

#[test]
fn a_small_game_is_surveyed_whole() {
    let sticks = Sticks::new(Tests::Single, 20);
    let mut survey = Survey::new(&sticks, 1, Halt::default());
    survey.extend(u64::MAX).unwrap();
    assert_eq!((survey.census().count, survey.census().is_complete), (21, true));
}

#[test]
fn looking_ahead_refutes_a_formula_beyond_search() {
    let sticks = Sticks::new(Tests::Single, BILLION);
    let look = |wins: fn(i128) -> bool| {
        let formula = |case: &Case| Some(Answer::new(word(wins(case.int(0))), None));
        Survey::new(&sticks, 1, Halt::default()).look_ahead(&formula, None, 1_000_000).unwrap()
    };
    assert!(look(wins).contradiction.is_none() && !look(wins).passed.is_empty());
    assert!(look(|n| wins(n) || n > 5_000_000).contradiction.unwrap().case.int(0) > 5_000_000);
}
