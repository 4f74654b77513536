//! What the sanitizers find is a crash, and what they cost is not held against the program.

use boyi_process::{Clock, Crash, RunEnd};
use boyi_programs::{BuildError, Program};

use crate::fixture::{MIB, Workshop, brief_limits, expect, has, limits, run, sample};

#[test]
fn faults_are_named_and_the_plain_build_judges_the_limits() {
    if !has("g++") {
        return;
    }
    let mut workshop = Workshop::new();
    workshop.options.sanitize = true;
    let program = workshop.build(&sample("unsound.cpp"));
    for (input, words) in [
        ("overflow 99999", ["unsound.cpp:14", "signed integer overflow"]),
        ("past-array 10", ["unsound.cpp:15", "global-buffer-overflow"]),
        ("past-size 3", ["unsound.cpp:19", "size()"]),
    ] {
        let run = run(&program, input, &limits());
        let finding = program.sanitizer_finding(&run).unwrap_or_default();
        assert!(matches!(run.ending, RunEnd::Crashed(_)), "{run:?}");
        assert!(words.iter().all(|word| finding.contains(word)), "{run:?}");
    }
    let mut tight = limits();
    tight.memory = 24 * MIB;
    expect(&program, "leak 1", &limits(), RunEnd::Finished);
    expect(&program, "leak 450000", &tight, RunEnd::Finished);
    expect(&program, "leak 900000", &tight, RunEnd::MemoryLimit);
    expect(&program, "spin 0", &brief_limits(), RunEnd::TimeLimit(Clock::Cpu));
    let aborted =
        expect(&program, "abort 0", &limits(), RunEnd::Crashed(Crash::Signal(libc::SIGABRT)));
    assert_eq!(program.sanitizer_finding(&aborted), None);
}

#[test]
fn other_languages_are_refused() {
    let mut workshop = Workshop::new();
    workshop.options.sanitize = true;
    let result = Program::build(sample("moods.py"), &workshop.options);
    assert!(matches!(result, Err(BuildError::CannotSanitize { .. })), "{result:?}");
}
