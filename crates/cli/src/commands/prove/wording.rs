//! A proof as text and as JSON.

use std::collections::BTreeSet;

use boyi_engine::{Problem, Verdict, counted};
use boyi_prove::{Method, Outcome, Proof};
use serde_json::json;

use crate::exit::Status;
use crate::reports::Entry;

pub(super) fn contradiction(input: &str) -> String {
    format!(
        "The guess contradicts itself one move on from the input {input:?}; `boyi verify` shows how."
    )
}

/// Notes for the proof of a catalog game: what was proved is the Python guess that ships with the
/// game, and not its formula in Rust.
pub(super) fn catalog(name: &str) -> [String; 2] {
    [
        format!("This is about the guess in the rules file that {name} ships with. The Rust formula is not translated."),
        "boyi's tests tie the two: they hold that file's rules against the Rust rules by search, and \
         its guess against the Rust formula on 3,000 hard and random cases up to the judge's limits."
            .to_owned(),
    ]
}

pub(super) fn entry(
    name: &str,
    game: &dyn Problem,
    proof: &Proof,
    mut notes: Vec<String>,
) -> Entry {
    if let Some(cases) = proof.searched {
        notes.insert(
            0,
            format!("Search agrees on every legal input: {}.", counted(cases as u64, "case")),
        );
    }
    let solvers = BTreeSet::from_iter(proof.queries.iter().map(|query| query.solver.as_str()));
    let solvers = (!solvers.is_empty()).then(|| Vec::from_iter(solvers).join(" and "));
    let (method, by) = match proof.argument.method {
        Method::Induction => ("induction", solvers.as_deref().unwrap_or("induction")),
        Method::Mirror => ("mirror", "the mirror rule"),
        Method::Automaton => ("automaton", "an automaton over digits"),
        Method::Search => ("search", "search"),
    };
    let steps =
        proof.argument.steps.iter().map(|(step, lines)| json!({ "step": step, "lines": lines }));
    let mut json = json!({
        "game": name,
        "verdict": null,
        "method": method,
        "solver": solvers,
        "queries": proof.queries.len(),
        "proof": Vec::from_iter(steps),
        "notes": notes,
    });
    let (status, verdict, mut text) = match &proof.outcome {
        Outcome::Proved => (Status::Done, "proved", format!(" for every legal input, by {by}\n")),
        Outcome::Refuted(refutation) => {
            let oracle = if proof.argument.method == Method::Search { "search" } else { "proof" };
            let input = game.statement().input(std::slice::from_ref(&refutation.case));
            let [expected, got] =
                [&refutation.expected, &refutation.got].map(|text| format!("{text}\n"));
            let text = section("input", input.lines())
                + &section(&format!("expected, by {oracle}"), expected.lines())
                + &section("got", got.lines());
            json["input"] = json!(input);
            json["expected"] = json!(expected);
            json["got"] = json!(got);
            json["oracle"] = json!(oracle);
            (Status::Counterexample, Verdict::WrongAnswer.name(), format!(", by {by}\n{text}"))
        }
        Outcome::Unknown(reason) => {
            let proved_for = &proof.argument.proved_for;
            json["method"] = json!(null);
            json["reason"] = json!(reason.to_string());
            json["advice"] = json!(reason.advice());
            json["proved_for"] = json!(proved_for);
            let mut text = format!("\n  reason: {reason}\n  try: {}\n", reason.advice());
            text.extend(
                proved_for.iter().map(|part| format!("  proved: every legal input with {part}\n")),
            );
            (Status::NoAnswer, "unknown", text)
        }
    };
    json["verdict"] = json!(verdict);
    for (step, lines) in &proof.argument.steps {
        text += &match &lines[..] {
            [only] => format!("  {step}: {only}\n"),
            _ => section(step, lines.iter().map(String::as_str)),
        };
    }
    text.extend(notes.iter().map(|note| format!("  {note}\n")));
    let shown = |c: char| {
        if c.is_control() && c != '\n' { c.escape_default().to_string() } else { c.to_string() }
    };
    let text = format!("{name}: {verdict}{text}").chars().map(shown).collect();
    Entry { name: name.to_owned(), status, verdict, text, json }
}

fn section<'a>(title: &str, lines: impl Iterator<Item = &'a str>) -> String {
    lines.fold(format!("  {title}:\n"), |text, line| text + "    " + line + "\n")
}
