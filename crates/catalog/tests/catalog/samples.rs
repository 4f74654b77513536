//! The samples of the statements.

use crate::{by_formula, meter};

#[test]
fn search_and_the_formula_give_every_sample() {
    for game in boyi_catalog::games() {
        let mut session = game.open().unwrap();
        for sample in game.stated_samples() {
            let search = |case| session.search(case, &mut meter()).unwrap();
            let searched: Vec<_> = sample.cases().iter().map(search).collect();
            for answers in [searched, by_formula(game, sample.cases())] {
                assert_eq!(game.statement().output(&answers), sample.output(), "{}", game.name());
            }
        }
    }
}
