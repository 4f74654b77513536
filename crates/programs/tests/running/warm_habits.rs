//! Programs of every habit are rerun warm, and no run sees anything of the one before.
#![cfg(target_os = "linux")]

use std::collections::HashMap;
use std::fs;
use std::time::Duration;

use boyi_process::{Limits, Run, RunEnd, Runner, Way};
use boyi_programs::{BuildOptions, Program, Reruns, WarmRunner};

use crate::fixture::{Workshop, has, sample, shared_options};

/// More runs than any language compares with fresh ones at the start.
pub(crate) const RUNS: u64 = 24;

/// The fastest way for C and C++, which other processors than x86-64 do not have.
pub(crate) const NATIVE: Way = if cfg!(target_arch = "x86_64") { Way::Rewind } else { Way::Fork };

/// The cache is shared, so that each server is compiled once.
pub(crate) fn warm_options() -> BuildOptions {
    BuildOptions { warm: true, ..shared_options() }
}

/// So much time that no load on the machine brings a run near the limit.
pub(crate) fn roomy_limits() -> Limits {
    Limits { cpu_time: Duration::from_secs(600), ..Limits::default() }
}

/// A program with both of its runners.
pub(crate) struct Both<'a> {
    pub(crate) warm: WarmRunner<'a>,
    pub(crate) reruns: &'a Reruns,
    fresh: Runner,
    program: &'a Program,
    limits: &'a Limits,
}

impl Both<'_> {
    pub(crate) fn of(program: &Program, limits: &Limits, test: impl FnOnce(&mut Both)) {
        let (reruns, fresh) = (&Reruns::new(program, limits).unwrap(), Runner::new());
        test(&mut Both { warm: reruns.runner(), reruns, fresh, program, limits });
    }

    pub(crate) fn run(&mut self, input: &str) -> Run {
        let input = input.as_bytes();
        self.warm.run(input, || self.program.run(&mut self.fresh, input, self.limits)).unwrap()
    }

    /// Gives it `prefix` and a number many times. The last run must have been made in `way`.
    #[track_caller]
    pub(crate) fn doubles(&mut self, name: &str, prefix: &str, way: Way) {
        // Downwards, so that an input is also followed by a shorter one.
        for n in (1..=RUNS).rev() {
            let run = self.run(&format!("{prefix}{n}\n"));
            let printed = String::from_utf8_lossy(&run.stdout);
            let expected = (RunEnd::Finished, &*format!("{}\n", 2 * n));
            assert_eq!((run.ending, &*printed), expected, "{name}: {}", run.stderr_tail);
        }
        assert_eq!(self.warm.last_way(), way, "{name}: {:?}", self.reruns.notes());
    }
}

#[track_caller]
fn assert_doubles(program: &Program, name: &str, prefix: &str, way: Way) {
    Both::of(program, &roomy_limits(), |both| {
        both.doubles(name, prefix, way);
        assert_eq!(both.reruns.notes(), [""; 0], "{name}");
    });
}

#[test]
fn cpp_linked_statically_and_dynamically() {
    if !has("g++") {
        return;
    }
    let undoable = "globals scatter stack heap rand untied map file reopen close exit _exit \
                    destructor";
    for flags in [None, Some(vec!["-O0".to_owned(), "-pthread".to_owned()])] {
        let mut options = warm_options();
        options.flags = flags;
        let program = Program::build(sample("warm/habits.cpp"), &options).unwrap();
        for (habits, way) in [(undoable, NATIVE), ("thread clock rlimit", Way::Fork)] {
            for habit in habits.split(' ') {
                assert_doubles(&program, habit, &format!("{habit} "), way);
            }
        }
    }
}

/// Builds Python's `text`, and counts the runs of `test` in which `expression` had each value.
fn uses_of(
    workshop: &Workshop,
    options: &BuildOptions,
    expression: &str,
    text: &str,
    test: impl FnOnce(&Program),
) -> Vec<u64> {
    let log = workshop.write("log", "");
    let text = format!("with open({log:?}, 'a') as log: print({expression}, file=log)\n{text}");
    test(&Program::build(workshop.write("solution.py", text), options).unwrap());
    let mut uses = HashMap::<String, u64>::new();
    for value in fs::read_to_string(log).unwrap().lines() {
        *uses.entry(value.to_owned()).or_default() += 1;
    }
    uses.into_values().collect()
}

fn python_habits(python: &str) {
    if !has(python) {
        return;
    }
    let (workshop, mut options) = (Workshop::new(), warm_options());
    options.python = Some(python.into());
    workshop.write("neighbour.py", "n, seen = int(input()), []");
    for section in fs::read_to_string(sample("warm/habits.txt")).unwrap().split("=== ").skip(1) {
        let (title, text) = section.split_once('\n').unwrap();
        let way = if title.ends_with("Fork") { Way::Fork } else { Way::Rewind };
        let processes = uses_of(
            &workshop,
            &options,
            "open('/proc/self/stat').read().split()[0]",
            text,
            |program| {
                assert_doubles(program, title, "", way);
            },
        );
        assert_eq!(processes.contains(&RUNS), title.ends_with("one process"), "{title}");
    }
}

#[test]
fn cpython() {
    python_habits("python3");
}

#[test]
fn pypy() {
    python_habits("pypy3");
}

#[test]
fn a_program_that_orders_strings_by_hash_meets_many_seeds() {
    if !has("python3") {
        return;
    }
    let seeds = uses_of(&Workshop::new(), &warm_options(), "hash('a')", "", |program| {
        Both::of(program, &roomy_limits(), |both| (0..800).for_each(|_| drop(both.run(""))));
    });
    assert_eq!(seeds.iter().max(), Some(&256), "{seeds:?}");
}

#[test]
fn java() {
    if !has("javac") {
        return;
    }
    let program = Program::build(sample("warm/Habits.java"), &warm_options()).unwrap();
    Both::of(&program, &roomy_limits(), |both| {
        // The last habit, `nested`, needs a new class loader for every run.
        let habits = "statics close thread exit exit-in-thread hook parallel settings pool nested";
        for habit in habits.split(' ') {
            both.doubles(habit, &format!("{habit} "), Way::Rewind);
        }
        for fault in ["exit-code 1", "exception 1"] {
            assert!(matches!(both.run(fault).ending, RunEnd::Crashed(_)), "{fault}");
        }
        both.doubles("after crashes", "statics ", Way::Rewind);
        assert_eq!(both.reruns.notes(), [""; 0]);
    });
}

#[test]
fn named_files() {
    if !has("python3") {
        return;
    }
    let workshop = Workshop::new();
    let text = "print(2 * int(open('a.in').read()), file=open('a.out', 'a'))";
    let program = Program::build(workshop.write("files.py", text), &warm_options()).unwrap();
    assert_doubles(&program.with_files(&"a.in,a.out".parse().unwrap()), "files", "", Way::Rewind);
}

#[test]
fn other_programs_have_no_server() {
    let command = Program::command(["cat"]).unwrap();
    assert!(Reruns::new(&command, &roomy_limits()).is_none());
}
