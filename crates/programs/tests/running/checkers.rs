//! Checkers that follow testlib's protocol.

use boyi_engine::OutputChecker;
use boyi_programs::CheckerProgram;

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

#[test]
fn it_gets_the_three_files_and_its_exit_code_decides() {
    if !has("gcc") {
        return;
    }
    let workshop = Workshop::new();
    let source = workshop.write("check.c", CHECKER);
    let error = CheckerProgram::build(&source, &workshop.options).unwrap_err().to_string();
    assert!(error.contains("Put testlib.h beside the source"), "{error}");
    workshop.write("testlib.h", HEADER);
    let checker = CheckerProgram::build(&source, &workshop.options).unwrap();
    assert_eq!(checker.refusal("5", "0", "6"), Ok(None));
    assert_eq!(checker.refusal("5", "1", "6"), Ok(Some("5 1 6".into())));
    assert!(checker.refusal("5", "-1", "6").unwrap_err().to_string().contains("SIGSEGV"));
}
