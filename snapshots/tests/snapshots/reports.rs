//! What `verify` says of each formula, and of each known mistake: a gallery of hacks.

use std::panic::{AssertUnwindSafe, catch_unwind};

use boyi_catalog::Entry;
use boyi_engine::{Verdict, VerifyOptions};

use crate::snapshot::assert_snapshot;

pub(crate) fn verify(game: &Entry) {
    let report = boyi_engine::verify(&**game, None, &VerifyOptions::default()).unwrap();
    assert_eq!(report.verdict, Verdict::Agree, "{report}");
    assert_snapshot(game, "verify", &report.to_string());
}

pub(crate) fn mistakes(game: &Entry) {
    // Every changed snapshot is written before the test fails, so that one review shows them all.
    let failed = game.known_mistakes().iter().filter(|&mistake| {
        let check = || {
            let report =
                boyi_engine::verify(&**game, Some(mistake), &VerifyOptions::default()).unwrap();
            assert_eq!(report.verdict, Verdict::WrongAnswer, "{}: {report}", mistake.name());
            let text = format!("{}.\n\n{report}", mistake.description());
            assert_snapshot(game, &format!("mistake-{}", mistake.name()), &text);
        };
        catch_unwind(AssertUnwindSafe(check)).is_err()
    });
    assert_eq!(Vec::from_iter(failed.map(|mistake| mistake.name())), [""; 0]);
}
