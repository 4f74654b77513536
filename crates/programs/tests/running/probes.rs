//! The sources that are aimed at a program, and the notes of its instruments.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::time::Duration;

use boyi_cases::{Case, Dice, Expr, Field, Format, Tests};
use boyi_engine::source::{Draft, Lane};
use boyi_engine::{Note, OpenSubject, Statement, Verdict};
use boyi_process::{Limits, NamedFiles};
use boyi_programs::{BuildOptions, Contestant, Program};

use crate::fixture::{Workshop, has, sample};
use crate::warm_habits::{roomy_limits, warm_options};

/// A count, and that many numbers of up to 10^9.
fn piles(tests: Tests, are_distinct: bool) -> Statement {
    let list = Field::ints("a", Expr::field("n"), 1, 1_000_000_000);
    let list = if are_distinct { list.distinct() } else { list };
    let lines = vec![vec![Field::int("n", 1, 100_000)], vec![list]];
    Statement::new("piles", Format::new(tests, lines).unwrap(), Vec::new())
}

fn contestant(source: &Path, compiler: &str, limits: Limits) -> Option<Contestant> {
    let options = BuildOptions { compiler: Some(compiler.into()), ..warm_options() };
    let program = has(compiler).then(|| Program::build(source, &options).unwrap())?;
    Some(Contestant::new("sol".into(), program, &NamedFiles::default(), limits))
}

fn lanes<'a>(subject: &'a Contestant, statement: &'a Statement, name: &str) -> Vec<Lane<'a>> {
    subject.lanes(statement).into_iter().filter(|lane| lane.name == name).collect()
}

#[test]
fn coverage_solves_a_length_and_a_mask_and_names_the_one_dead_line() {
    let statement = piles(Tests::Count { max: 10 }, false);
    for (name, compiler, dead_line) in [
        ("nim_needle.cpp", "g++", 21),
        ("nim_needle.cpp", "clang++", 21),
        ("nim_needle.py", "python3", 16),
    ] {
        let source = sample(&format!("../reading/{name}"));
        let Some(subject) = contestant(&source, compiler, roomy_limits()) else { continue };
        let mut running = subject.open().unwrap();
        for seed in 1..=3 {
            let (mut lane, mut dice) =
                (lanes(&subject, &statement, "coverage"), Dice::seeded(seed, 0));
            let mut needles = 0;
            for _ in 0..400 {
                let Draft::Case(case) = lane[0].source.draw(&mut dice) else { continue };
                assert!(statement.format().admits(&case));
                needles += usize::from(case.int(0) == 37 && case.ints(1)[20] & 0xff == 0xa5);
                running.hear_passed(&statement, &[case], true);
            }
            assert!(needles > 0, "{name} with {compiler}, seed {seed}");
        }
        assert_eq!(subject.inspect(), [Note::UnreachedLines(vec![dead_line])], "{compiler}");
    }
}

#[test]
fn coverage_solves_a_multiple_of_a_sum_in_optimised_code() {
    let (workshop, statement) = (Workshop::new(), piles(Tests::Single, false));
    let text = "#pragma GCC optimize(3)\n#include <stdio.h>\nint main() { long n, a, sum = 0;\n\
        for (scanf(\"%ld\", &n); n--; sum += a) scanf(\"%ld\", &a);\n\
        if (sum * 7 % 1000003 == 388885)\n a = 0;\n if (sum < 0)\n a = 1;\n printf(\"%ld\", a); }";
    let Some(subject) = contestant(&workshop.write("a.c", text), "gcc", roomy_limits()) else {
        return;
    };
    let (mut lane, mut dice) = (lanes(&subject, &statement, "coverage"), Dice::seeded(1, 0));
    for _ in 0..2000 {
        if let Draft::Case(case) = lane[0].source.draw(&mut dice) {
            subject.open().unwrap().hear_passed(&statement, &[case], true);
        }
    }
    assert_eq!(subject.inspect(), [Note::UnreachedLines(vec![8])]);
}

#[test]
fn a_fault_that_only_a_sanitizer_sees_is_a_note_with_its_input() {
    let (workshop, statement) = (Workshop::new(), piles(Tests::Count { max: 9 }, false));
    let text = "#include <stdio.h>\nint main() { int n, a; scanf(\"%*d\"); while (scanf(\"%d %d\", &n, &a) == 2)\nprintf(\"%d\", 3 * a); }";
    let Some(subject) = contestant(&workshop.write("a.c", text), "gcc", roomy_limits()) else {
        return;
    };
    let input = statement.format().parse("3  1 5  1 1000000000  1 7").unwrap();
    subject.open().unwrap().hear_passed(&statement, &input, true);
    let [Note::Sanitizer { finding, input }] = &subject.inspect()[..] else { panic!("no note") };
    assert!(finding.contains("a.c:3:") && finding.contains("overflow"), "{finding}");
    assert_eq!(input, "1\n1\n1000000000\n");
}

/// The cause that is given for the first colliding input on which `text` is too slow.
/// `None` if the compiler is not installed.
fn cause(name: &str, text: &str, compiler: &str, are_distinct: bool) -> Option<String> {
    let (workshop, statement) = (Workshop::new(), piles(Tests::Single, are_distinct));
    // Many times what random keys take, and a small part of what colliding ones do.
    let cpu_time = Duration::from_millis(if compiler == "g++" { 150 } else { 500 });
    let limits = Limits { cpu_time, ..Limits::default() };
    let subject = contestant(&workshop.write(name, text), compiler, limits)?;
    for mut lane in lanes(&subject, &statement, "hash tables") {
        let Draft::Case(case) = lane.source.draw(&mut Dice::seeded(1, 0)) else { continue };
        assert!(statement.format().admits(&case));
        let input: [Case; 1] = [case];
        if let Some((verdict, _)) = subject.open().unwrap().reply(&statement, &input).unwrap().fault
        {
            assert_eq!(verdict, Verdict::TimeLimit);
            return Some(lane.source.cause(&input, verdict).unwrap_or_default());
        }
    }
    panic!("{compiler} is quick on every input, with distinct keys {are_distinct}: {text}")
}

#[test]
fn each_kind_of_hash_table_is_made_slow_and_named() {
    let cpp = |header: &str, table: &str| {
        format!(
            "#include <cstdio>\n#include <{header}>\nint main() {{ int n, a; scanf(\"%d\", &n); {table};\n\
             while (n--) scanf(\"%d\", &a), count[a]++; }}"
        )
    };
    let python = |table: &str| format!("input()\n{table}(map(int, input().split()))");
    let policy_based =
        cpp("ext/pb_ds/assoc_container.hpp", "__gnu_pbds::gp_hash_table<int, int> count");
    let unordered = "std::unordered_map<int, int> count";
    let reserved = cpp("unordered_map", &format!("{unordered}; count.reserve(n)"));
    for (name, text, compiler, are_distinct, named) in [
        ("a.cpp", cpp("unordered_map", unordered), "g++", false, "`unordered_map`"),
        ("a.cpp", reserved, "g++", false, "`unordered_map`"),
        ("a.cpp", policy_based, "g++", false, "`gp_hash_table`"),
        ("a.py", python("dict.fromkeys"), "python3", false, "`dict`"),
        ("a.py", python("dict.fromkeys"), "python3", true, "`dict`"),
        ("a.py", python("set"), "python3", false, "`set`"),
        ("a.py", python("dict.fromkeys"), "pypy3", false, "`dict`"),
        ("a.py", python("set"), "pypy3", true, "`set`"),
    ] {
        if let Some(cause) = cause(name, &text, compiler, are_distinct) {
            assert!(cause.contains(named), "{compiler}: {text}: {cause}");
        }
    }
}

#[test]
fn a_program_that_is_slow_on_any_keys_is_not_told_to_change_its_table() {
    let cause = cause("a.py", "input()\nseen = dict()\nwhile True: pass", "python3", false);
    assert_eq!(cause.unwrap_or_default(), "");
}
