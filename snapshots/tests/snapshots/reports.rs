//! What `verify` says of each formula, and of each known mistake: a gallery of hacks.

use boyi_harness::{Verdict, VerifyOptions, catalog, verify};

use crate::assert_snapshot;

#[test]
fn every_formula_agrees_with_its_rules() {
    for game in catalog::games() {
        let report = verify(game, None, &VerifyOptions::default()).unwrap();
        assert_eq!(report.verdict, Verdict::Agree, "{report}");
        assert_snapshot(game, "verify", &report.to_string());
    }
}

#[test]
fn every_mistake_is_hacked() {
    for game in catalog::games() {
        for mistake in game.mistakes() {
            let report = verify(game, Some(mistake), &VerifyOptions::default()).unwrap();
            assert_eq!(report.verdict, Verdict::WrongAnswer, "{}: {report}", mistake.name());
            let text = format!("{}.\n\n{report}", mistake.description());
            assert_snapshot(game, &format!("mistake-{}", mistake.name()), &text);
        }
    }
}
