//! Every verdict in every language.

use boyi_process::{Clock, Crash, RunEnd};

use crate::fixture::{Workshop, answer, brief_limits, expect, has, limits, run, sample};

fn check_verdicts(workshop: &Workshop, name: &str, crash: Crash, depth: &str) {
    let program = workshop.build(&sample(name));
    assert_eq!(answer(&program, "double 21"), "42");
    assert_eq!(answer(&program, &format!("recurse {depth}")), depth);
    let crashed = expect(&program, "crash 0", &limits(), RunEnd::Crashed(crash));
    assert!(crashed.stderr_tail.contains("crash"), "{}", crashed.stderr_tail);
    expect(&program, "spin 0", &brief_limits(), RunEnd::TimeLimit(Clock::Cpu));

    let mut usual = limits();
    usual.memory *= 4;
    expect(&program, "allocate 150", &usual, RunEnd::Finished);
    expect(&program, "allocate 300", &usual, RunEnd::MemoryLimit);
    // The system refuses this much outright, so the runtime's own message decides.
    expect(&program, "allocate 200000000", &usual, RunEnd::MemoryLimit);

    let endless = run(&program, "recurse 1000000000000", &limits());
    assert!(matches!(endless.ending, RunEnd::MemoryLimit | RunEnd::Crashed(_)), "{endless:?}");
}

#[test]
fn cpp() {
    if has("g++") {
        check_verdicts(&Workshop::new(), "moods.cpp", Crash::Signal(libc::SIGABRT), "600000");
    }
}

#[test]
fn python() {
    if has("python3") {
        check_verdicts(&Workshop::new(), "moods.py", Crash::ExitCode(1), "20000");
    }
}

#[test]
fn pypy() {
    if has("pypy3") {
        let mut workshop = Workshop::new();
        workshop.options.python = Some("pypy3".into());
        let program = workshop.build(&sample("moods.py"));
        let mut usual = limits();
        usual.memory *= 4;
        assert_eq!(expect(&program, "double 21", &usual, RunEnd::Finished).stdout, b"42\n");
        expect(&program, "allocate 200000000", &usual, RunEnd::MemoryLimit);
    }
}

#[test]
fn java() {
    if has("javac") {
        check_verdicts(&Workshop::new(), "moods.java", Crash::ExitCode(1), "300000");
    }
}

#[test]
fn javascript() {
    if has("node") {
        check_verdicts(&Workshop::new(), "moods.js", Crash::ExitCode(1), "200000");
    }
}

#[test]
fn rust() {
    if has("rustc") {
        check_verdicts(&Workshop::new(), "moods.rs", Crash::ExitCode(101), "600000");
    }
}

#[test]
fn go() {
    if has("go") {
        check_verdicts(&Workshop::new(), "moods.go", Crash::ExitCode(2), "300000");
    }
}

#[test]
fn old_windows_sources() {
    let workshop = Workshop::new();
    for (tool, name) in [
        ("g++", "windows.cpp"),
        ("gcc", "windows_typedef.c"),
        ("gcc", "windows_define.c"),
        ("gcc", "gbk.c"),
        ("gcc", "bom.c"),
        ("python3", "gbk.py"),
        ("python3", "gbk_declared.py"),
        ("javac", "gbk.java"),
    ] {
        if has(tool) {
            let program = workshop.build(&sample(name));
            assert_eq!(answer(&program, "4000000000000"), "8000000000000", "{name}");
        }
    }
}
