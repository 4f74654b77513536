//! Faults of the set-up are told from faults of the program.

use boyi_process::{Limits, NamedFiles, RunEnd, Runner};
use boyi_programs::Program;

use crate::fixture::{MIB, Workshop, answer, expect, has, limits, run, sample};

fn fault(program: &Program) -> Option<String> {
    let mut runner = Runner::new();
    let run = program.run(&mut runner, b"21\n", &limits()).unwrap();
    program.setup_fault(&mut runner, b"21\n", &limits(), &run).unwrap()
}

/// `cause` is empty if the failure is the program's own, and no fault of the set-up.
#[track_caller]
fn check(name: &str, text: &str, cause: &str) {
    let workshop = Workshop::new();
    let found = match Program::build(workshop.write(name, text), &workshop.options) {
        Ok(program) => fault(&program),
        Err(error) => Some(error.to_string()),
    };
    assert_eq!(found.is_some(), !cause.is_empty(), "{text}\n{found:?}");
    assert!(found.iter().all(|found| found.contains(cause)), "{text}\n{found:?}");
}

fn files(names: &str) -> NamedFiles {
    names.parse().unwrap()
}

#[test]
fn python() {
    for (text, cause) in [
        ("print(input())\nimport absent.inner", "No module named 'absent'"),
        (
            "import threading\nthreading.Thread(target=lambda: __import__('absent')).start()",
            "absent",
        ),
        ("import __pypy__", "--compiler pypy3"),
        ("from fractions import gcd", "'gcd'"),
        ("import collections\ncollections.Iterable", "another version"),
        ("raise AttributeError(\"module 'numpy' has no attribute 'int'.\")", "another version"),
        ("print(int(input()) | None)", ""),
        ("print 42", "Python 2"),
        ("#!/usr/bin/env python2\nprint(1 / 2)", "Python 2"),
        ("print({}.has_key(1))", "Python 2"),
        ("for _ in range(input()): raw_input()", "Python 2"),
        ("try: print(raw_input())\nexcept: pass", "Python 2"),
        ("import sys\nsys.stdin = open('a.in')\nprint(input())", "--files a.in,-"),
        ("n = input().strip()\nprint(long)", ""),
        ("import math\nmath.sqr(int(input()))", ""),
        ("try: import absent\nexcept ImportError: input()[9]", ""),
        ("raw_input = input\nraw_input()", ""),
    ] {
        if has("python3") {
            check("a.py", text, cause);
        }
    }
}

#[test]
fn the_compiler_flag_chooses_a_python_and_leaves_other_languages_alone() {
    if has("pypy3") && has("gcc") {
        let mut workshop = Workshop::new();
        workshop.options.compiler = Some("pypy3".into());
        let source = workshop.write("a.py", "import __pypy__\nprint(input())");
        let run = run(&workshop.build(&source), "21", &Limits { memory: 256 * MIB, ..limits() });
        assert_eq!(run.stdout, b"21\n", "{run:?}");
        assert_eq!(answer(&workshop.build(&sample("bom.c")), "2"), "4");
    }
}

#[test]
fn javascript() {
    for (text, cause) in [
        ("require('absent')", "Cannot find module 'absent'"),
        ("print(readline())", "V8's own shell"),
        ("import fs from 'fs'; fs.readFileSync('/dev/stdin').oops()", ""),
    ] {
        if has("node") {
            check("a.js", text, cause);
        }
    }
}

#[test]
fn named_files_are_found_out() {
    for (opening, cause) in [
        (
            r#"freopen(TASK ".in", "r", stdin); freopen(TASK ".out", "w", stdout);"#,
            "--files a.in,a.out",
        ),
        (r#"char s[9] = "b"; freopen(strcat(s, ".in"), "r", stdin);"#, "--files b.in,-"),
        (r#"freopen("out.txt", "w", stdout);"#, "--files -,out.txt"),
        (r#"freopen("../in.txt", "r", stdin);"#, "../in.txt"),
        (r#"if (fopen("in.txt", "r")) freopen("in.txt", "r", stdin);"#, ""),
        (r#"if (fopen("in.txt", "r")) freopen("in.txt", "r", stdin); *(volatile int *)0 = 1;"#, ""),
        ("\n#ifdef HOME\nfreopen(\"/a/b\", \"r\", stdin);\n#endif\nreturn 1;", ""),
    ] {
        if has("gcc") {
            let text = format!(
                "#include <stdio.h>\n#include <string.h>\n#define TASK \"a\"\n\
                 int main() {{ int n = 0; {opening} scanf(\"%d\", &n); printf(\"%d\", 2 * n); }}"
            );
            check("a.c", &text, cause);
        }
    }
}

#[test]
fn named_files_carry_the_input_and_the_output() {
    let script = |text: &str| Program::command(["sh", "-c", text]).unwrap();
    let copier = script("echo noise; cat a.in >a.out").with_files(&files("a.in,a.out"));
    assert_eq!((answer(&copier, "21"), fault(&copier)), ("21".into(), None));

    // The command names a file of the user's, which must not be written through a link.
    let namesake = script("cat Cargo.toml").with_files(&files("Cargo.toml,-"));
    assert_eq!(answer(&namesake, "21"), "21");

    let mut small = limits();
    small.output = MIB;
    expect(&script("yes >a.out").with_files(&files("-,a.out")), "", &small, RunEnd::OutputLimit);

    let forgetful = |files| fault(&script("cat").with_files(&files));
    assert!(forgetful(files("a.in,a.out")).unwrap().contains("does not create a.out"));
    assert_eq!(forgetful(NamedFiles { is_optional: true, ..files("a.in,a.out") }), None);

    for bad in ["", "a", "a,b,c", "a,a", "../a,b", "a,", "..,b"] {
        assert!(bad.parse::<NamedFiles>().is_err(), "{bad}");
    }
}

#[test]
fn python_recurses_exactly_as_deep_as_when_run_directly() {
    if has("python3") {
        let workshop = Workshop::new();
        let text = "import sys\n\
            def depth(n):\n try: return depth(n + 1)\n except RecursionError: return n\n\
            print(depth(0), sys.getrecursionlimit())\n\
            sys.setrecursionlimit(1500)\n\
            print(depth(0), sys.getrecursionlimit())\n\
            sys.setrecursionlimit(2**31 - 1)";
        let source = workshop.write("a.py", text);
        let direct = Program::command(["python3".as_ref(), source.as_os_str()]).unwrap();
        assert_eq!(answer(&workshop.build(&source), ""), answer(&direct, ""));
    }
}

#[test]
fn what_cannot_be_built_gets_its_command() {
    let workshop = Workshop::new();
    let manifest = workshop.write("p/Cargo.toml", "[package]\nname = \"nim\"\n[workspace]");
    let binaries = ["src/main.rs", "src/bin/a.rs", "src/bin/b/main.rs"];
    let [_, a, b] = binaries.map(|name| workshop.write(&format!("p/{name}"), "use absent::x;"));
    for (path, command) in [
        (workshop.write("a.rb", ""), "-- ruby "),
        (workshop.write("a.unheard-of", ""), "-- COMMAND"),
        (workshop.path("p"), "NAME is one of a, b, nim"),
        (a, "release/a"),
        (b, "release/b"),
        (manifest, "cargo build --release"),
    ] {
        let error = Program::build(path, &workshop.options).unwrap_err().to_string();
        assert!(error.contains(command), "{error}");
    }
}
