//! Commands in place of sources.

use std::env;
use std::path::Path;

use boyi_programs::{BuildError, Program};

use crate::fixture::{answer, has};

// Cargo runs tests in the package's folder.
#[test]
fn relative_paths_are_found() {
    let first_line = "[package]";
    for argv in [
        &["head", "-n1", "Cargo.toml"][..],
        &["head", "-n1", "./tests/../Cargo.toml"],
        &["sh", "-c", "cat <./Cargo.toml | head -n1"],
        &["sh", "-c", "head -n1 \"$0/Cargo.toml\"", "."],
    ] {
        assert_eq!(answer(&Program::command(argv).unwrap(), ""), first_line);
    }
    let above = answer(&Program::command(["echo", ".."]).unwrap(), "");
    assert_eq!(Path::new(&above), env::current_dir().unwrap().join(".."));
    if has("python3") {
        let program = Program::command(["python3", "../../corpus/running/moods.py"]).unwrap();
        assert_eq!(answer(&program, "double 21"), "42");
    }
}

#[test]
fn a_relative_executable_is_found() {
    let program = Program::command(["../../corpus/running/double.sh"]).unwrap();
    assert_eq!(answer(&program, "21\n"), "42");
}

#[test]
fn a_word_that_is_also_a_file_stays_a_word() {
    assert_eq!(answer(&Program::command(["echo", "src", ""]).unwrap(), ""), "src");
}

#[test]
fn a_missing_command_is_an_error() {
    for argv in [&[][..], &["no-such-command"], &["./Cargo.toml"]] {
        assert!(matches!(Program::command(argv), Err(BuildError::MissingCommand { .. })));
    }
}
