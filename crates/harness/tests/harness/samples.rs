//! The samples of the statements.

use boyi_harness::{Problem, catalog};

use crate::{by_formula, meter, parse};

#[test]
fn search_gives_every_sample() {
    for game in catalog::games() {
        let mut session = game.open().unwrap();
        for (input, output) in game.sample_texts() {
            let search = |case| session.search(case, &mut meter()).unwrap();
            let cases = parse(game, input);
            let answers: Vec<_> = cases.iter().map(search).collect();
            assert_eq!(game.statement().output(&answers), *output, "{}: {input}", game.name());
        }
    }
}

#[test]
fn the_formula_gives_every_sample() {
    for game in catalog::games() {
        for (input, output) in game.sample_texts() {
            let answers = by_formula(game, &parse(game, input));
            assert_eq!(game.statement().output(&answers), *output, "{}: {input}", game.name());
        }
    }
}
