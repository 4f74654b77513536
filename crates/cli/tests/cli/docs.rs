//! The commands in the docs do what the docs say.
//!
//! A fenced block whose info string ends in `title="NAME"` is written to that file. In a `console`
//! block, each line after `$ ` is run, and the lines after it must be its output; `...` stands for any text.

use std::path::Path;

use crate::fixture::{Fixture, Run, has, repository, with_time_enough};

fn matches(pattern: &str, text: &str) -> bool {
    match pattern.split_once("...") {
        None => pattern == text,
        Some((before, rest)) => text.strip_prefix(before).is_some_and(|text| {
            (0..=text.len()).filter_map(|at| text.get(at..)).any(|tail| matches(rest, tail))
        }),
    }
}

fn is_as_shown(run: &Run, expected: &str) -> bool {
    run.code == i32::from(expected.contains(": wrong-answer"))
        && matches(expected.trim_end(), run.stdout.trim_end())
}

/// Runs a command with as much time as it needs on this machine, however busy that is.
fn run_step(boyi: &Fixture, command: &str, expected: &str) -> Run {
    let folder = Path::new(env!("CARGO_BIN_EXE_boyi")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let run_with = |shown: &str, given: &str| {
        let command = command.replacen(shown, given, 1);
        let mut run = Run::from(
            boyi.program("sh").args(["-c", &command]).env("PATH", &path).output().unwrap(),
        );
        // A report repeats the command.
        run.stdout = run.stdout.replace(given, shown);
        run
    };
    let words: Vec<_> = command.split(' ').collect();
    let after = |word| words.iter().skip_while(|&&other| other != word).nth(1).copied();
    let Some(subcommand) = after("boyi") else { return run_with(command, command) };
    let name = format!("boyi {subcommand}");
    match (subcommand, after("--time")) {
        (_, Some(seconds)) => with_time_enough(
            seconds.parse().unwrap(),
            |time| run_with(&format!("--time {seconds}"), time),
            |run| is_as_shown(run, expected),
        ),
        ("solve" | "explain" | "table", _) => run_with(&name, &format!("{name} --budget-secs 600")),
        // These end as soon as they have found what the page shows.
        ("guess" | "heaps" | "prove", _) => run_with(&name, &format!("{name} --time 600")),
        ("hack", _) if !expected.contains(": agree") => {
            run_with(&name, &format!("{name} --time 600"))
        }
        _ => run_with(command, command),
    }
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
        for shared in ["examples", "crates"] {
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
fn the_pages_on_checkers_and_interactive_play() {
    for page in ["docs/checkers.md"] {
        assert_eq!(follow(page, &Fixture::new()), 1);
    }
}
