//! Parsing, printing, enumerating, generating and shrinking, held to one another on every kind.

use std::collections::HashSet;

use boyi_cases::laws::{self, assert_legal};
use boyi_cases::{Case, Dice, Scale, Shrinker, Size};

#[test]
fn the_smallest_cases_are_legal_and_come_once() {
    for format in laws::formats(4) {
        let smallest: Vec<_> = format.bands().flat_map(|band| band.cases).take(300).collect();
        assert!(smallest.len() >= 4, "{format:?}");
        assert!(smallest.is_sorted_by_key(|(weight, _)| weight));
        let cases: HashSet<&Case> = smallest.iter().map(|(_, case)| case).collect();
        assert_eq!(cases.len(), smallest.len());
        cases.into_iter().for_each(|case| assert_legal(&format, std::slice::from_ref(case)));
    }
}

#[test]
fn random_inputs_and_all_that_is_shrunk_from_them_are_legal() {
    for format in laws::formats(14) {
        for seed in 0..24 {
            let mut dice = Dice::seeded(seed, 0);
            let scale = Scale::lengths([2, 5, u128::MAX][seed as usize % 3]);
            let scale = if seed % 4 == 0 { scale.longest() } else { scale };
            let cases = (0..=seed % 2).map(|_| format.generate(&mut dice, scale).unwrap());
            let mut shrinker = Shrinker::new(&format, cases.collect());
            assert_legal(&format, shrinker.best());
            assert_legal(&format, &[format.maximised(&shrinker.best()[0]).unwrap()]);
            for _ in 0..if seed < 6 { 300 } else { 20 } {
                let Some(smaller) = shrinker.propose() else { break };
                assert!(Size::of(&smaller) <= Size::of(shrinker.best()));
                assert_legal(&format, &smaller);
                if dice.one_in(12) {
                    shrinker.accept(smaller);
                }
            }
        }
    }
}

#[test]
fn a_case_of_any_other_format_is_fitted_to_a_legal_one() {
    let formats = laws::formats(7);
    for (index, own) in (0..).zip(&formats) {
        let draft = own.generate(&mut Dice::seeded(index, 0), Scale::lengths(6)).unwrap();
        let fitted = formats.iter().filter_map(|format| Some((format, format.fit(&draft).ok()?)));
        let legal = fitted.map(|(format, case)| assert_legal(format, &[case])).count();
        assert!(legal + 4 >= formats.len(), "only {legal} formats fit {draft:?}");
    }
}

#[test]
fn damaged_text_is_refused_or_legal() {
    let (mut accepted, mut refused) = (0, 0);
    for (selector, format) in (0..).zip(laws::formats(12)) {
        let mut dice = Dice::seeded(selector.into(), 0);
        for _ in 0..40 {
            let case = format.generate(&mut dice, Scale::lengths(4)).unwrap();
            let mut bytes = [&[selector], format.print(&[case]).as_bytes()].concat();
            assert!(laws::parser(&bytes));
            let place = 1 + dice.below(bytes.len() - 1);
            bytes[place] = dice.pick(b"01234 \na");
            *if laws::parser(&bytes) { &mut accepted } else { &mut refused } += 1;
        }
    }
    assert!(accepted > 300 && refused > 300, "{accepted} accepted, {refused} refused");
}

#[test]
fn the_parts_of_the_cases_hold_each_case_once() {
    let mut checked = 0;
    for format in laws::formats(2) {
        let mut all: Vec<Case> = format.every_case().take(5_000).collect();
        if all.len() < 5_000 {
            let mut joined = Vec::from_iter((0..3).flat_map(|part| format.part_of_cases(part, 3)));
            all.sort();
            joined.sort();
            assert_eq!(joined, all, "{format:?}");
            checked += 1;
        }
    }
    assert!(checked >= 5, "only {checked} formats were small enough");
}
