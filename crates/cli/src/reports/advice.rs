//! What the user can do about the engine's notes and failures, in terms of flags and commands.

use boyi_engine::{Evidence, Failure, Note, Report};

fn advice(note: &Note) -> Option<String> {
    let advice = match note {
        Note::FewCases => "A longer --time tries more.",
        Note::TooManyCases { .. } => "--max-tests states the cap.",
        Note::OnlySpacingDiffers => "It would pass without --strict.",
        Note::OnlyLetterCaseDiffers => "If the judge allows that, pass --ignore-case.",
        Note::ForeignWord { known, .. } => {
            let order = ["WIN", "LOSS", "DRAW"].get(..known.len())?.join(",");
            return Some(format!("If the program is for another, pass --words {order}."));
        }
        Note::Disputed => "`boyi prove` tries for longer, and --against brings in a third opinion.",
        Note::Sanitizer { .. } => "--sanitize makes that the verdict.",
        Note::NoTestAtLimits => "Add a `guess` that `boyi prove` proves, or pass --against.",
        Note::UnprovedTestsLeftOut { .. } => {
            "To get them, pass --against with a right program, or --trust-guess."
        }
        _ => return None,
    };
    Some(advice.to_owned())
}

/// `note` with the advice on it.
pub(crate) fn worded(note: &Note) -> String {
    let text = note.to_string();
    let gap = if text.contains('\n') { '\n' } else { ' ' };
    advice(note).map_or_else(|| text.clone(), |advice| format!("{text}{gap}{advice}"))
}

/// `report` with the advice in each of its notes.
pub(super) fn advised(report: &Report) -> Report {
    let mut report = report.clone();
    report.notes.iter_mut().for_each(|note| *note = worded(note).into());
    if let Some(example) = &mut report.counterexample {
        example.details.extend(example.notes.drain(..).map(|note| worded(&note)));
    }
    report
}

pub(crate) fn on_failure(failure: &Failure) -> Option<&'static str> {
    match failure {
        Failure::LetterCase(_) => Some(
            "Put `ignore_case = True` or `False` in the rules file. `hack` and `gen` also take \
             --ignore-case or --match-case.",
        ),
        Failure::UnfitReference(_) | Failure::WrongOracle { oracle: Evidence::Reference, .. } => {
            Some("Mend that program, or name another with --against.")
        }
        Failure::WrongOracle { oracle: Evidence::Sample, .. } => {
            Some("So the rules are wrong, unless that sample is miscopied.")
        }
        _ => None,
    }
}
