//! The commands in the docs do what the docs say.
//!
//! A fenced block whose info string ends in `title="NAME"` is written to that file. In a `console`
//! block, each line after `$ ` is run, and the lines after it must be its output; `...` stands for any text.

use std::path::Path;

use crate::fixture::{Fixture, Run, has, repository};

fn matches(pattern: &str, text: &str) -> bool {
    match pattern.split_once("...") {
        None => pattern == text,
        Some((before, rest)) => text.strip_prefix(before).is_some_and(|text| {
            (0..=text.len()).filter_map(|at| text.get(at..)).any(|tail| matches(rest, tail))
        }),
    }
}

fn is_as_shown(run: &Run, expected: &str) -> bool {
    run.code == i32::from(expected.contains(": wrong-answer") || expected.contains(": disputed"))
        && matches(expected.trim_end(), run.stdout.trim_end())
}

/// Runs a command with a time that it never reaches. One that would use up its time is bounded by
/// counted work instead.
fn run_step(boyi: &Fixture, command: &str, expected: &str) -> Run {
    let folder = Path::new(env!("CARGO_BIN_EXE_boyi")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let subcommand = command.split(' ').skip_while(|&word| word != "boyi").nth(1).unwrap_or("");
    let added = match subcommand {
        _ if command.contains("--time ") => "",
        "hack" if expected.contains(": agree") => " --max-inputs 200 --time 3000",
        "verify" => " --max-cases 2000 --time 3000",
        "explain" | "play" | "solve" | "table" => " --budget-secs 3000",
        "gen" | "guess" | "hack" | "heaps" | "prove" => " --time 3000",
        _ => "",
    };
    let name = format!("boyi {subcommand}");
    let command = command.replacen(&name, &format!("{name}{added}"), 1);
    let output = boyi.program("sh").args(["-c", &command]).env("PATH", &path).output();
    let run = Run::from(output.unwrap());
    // A report repeats the command.
    Run { stdout: run.stdout.replace(" --time 3000", ""), ..run }
}

/// Runs the commands of a page, and returns how many there are.
fn follow(page: &str, boyi: &Fixture) -> usize {
    let mut commands = 0;
    for block in std::fs::read_to_string(repository(page)).unwrap().split("```").skip(1).step_by(2)
    {
        let (info, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = info.split_once("title=") {
            boyi.write(name.trim_matches('"'), body);
        } else if info == "console" {
            for step in format!("\n{body}").split("\n$ ").skip(1) {
                let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
                let run = run_step(boyi, command, expected);
                assert!(is_as_shown(&run, expected), "{page}: {command}\n{run}");
                commands += 1;
            }
        }
    }
    commands
}

#[test]
fn the_tutorial() {
    if has("g++") && has("cvc5") {
        assert!(follow("docs/tutorial.md", &Fixture::new()) >= 6);
    }
}

#[test]
fn the_readme() {
    if has("g++") && has("cvc5") {
        let boyi = Fixture::new();
        for shared in ["examples", "corpus"] {
            std::os::unix::fs::symlink(repository(shared), boyi.path(shared)).unwrap();
        }
        assert!(follow("README.md", &boyi) >= 2);
    }
}

#[test]
fn the_page_on_proofs() {
    if has("cvc5") {
        assert_eq!(follow("docs/prove.md", &Fixture::new()), 1);
    }
}

#[test]
fn the_page_on_checkers_and_interactive_play() {
    assert_eq!(follow("docs/checkers.md", &Fixture::new()), 2);
}
