//! Checkers that follow testlib's protocol.

use boyi_programs::{Checker, Ruling, Runner};

use crate::fixture::{Workshop, has};

/// Reads a number from each file. It exits with the output's, and gives all three as the reason.
const CHECKER: &str = r#"#include <testlib.h>
int main(int argc, char **argv) {
    int input = number(argv[1]), output = number(argv[2]), answer = number(argv[3]);
    fprintf(stderr, "%d %d %d\n", input, output, answer);
    return output < 0 ? *(volatile int *)0 : output;
}"#;
const HEADER: &str = r#"#include <stdio.h>
int number(char *path) { int n; fscanf(fopen(path, "r"), "%d", &n); return n; }"#;

fn ruling(checker: &Checker, output: &str) -> Ruling {
    checker.check(&mut Runner::new().unwrap(), b"5", output.as_bytes(), b"6").unwrap()
}

#[test]
fn each_exit_code_has_its_ruling() {
    if !has("gcc") {
        return;
    }
    let workshop = Workshop::new();
    let source = workshop.write("check.c", CHECKER);
    let error = Checker::build(&source, &workshop.options).unwrap_err().to_string();
    assert!(error.contains("Put testlib.h beside the source"), "{error}");
    workshop.write("testlib.h", HEADER);
    let checker = Checker::build(&source, &workshop.options).unwrap();
    assert_eq!(ruling(&checker, "0"), Ruling::Accepted);
    assert_eq!(ruling(&checker, "1"), Ruling::WrongAnswer("5 1 6".into()));
    assert_eq!(ruling(&checker, "2"), Ruling::Malformed("5 2 6".into()));
    assert_eq!(ruling(&checker, "3"), Ruling::Fault("5 3 6".into()));
    for (output, words) in [("42", "exit code 42"), ("-1", "SIGSEGV")] {
        assert!(matches!(ruling(&checker, output), Ruling::Fault(why) if why.contains(words)));
    }
}

#[test]
fn an_uncaught_exception_is_no_wrong_answer() {
    if has("python3") {
        let workshop = Workshop::new();
        let checker =
            Checker::build(workshop.write("check.py", "1 / 0"), &workshop.options).unwrap();
        assert!(matches!(ruling(&checker, ""), Ruling::Fault(why) if why.contains("ZeroDivision")));
    }
}
