//! Programs that misbehave get the right verdict, and leave nothing behind. `boyi-process` tests many
//! more ways to misbehave.

use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::fixture::{Fixture, Run, has};

const SOLVE: &str = "int n, k; scanf(\"%d %d\", &n, &k); puts(n == 0 || (k == 1 && n % 2 == 0) ? \"Joker\" : \"Ervin\");";
/// Starts a child that would outlive the program, and writes down its id.
const LEAVE_CHILD: &str = "int child = fork(); if (!child) { sleep(600); return 0; } \
    FILE *log = fopen(getenv(\"CHILD_LOG\"), \"a\"); fprintf(log, \"%d\\n\", child); fclose(log); fopen(\"litter\", \"w\");";

fn hacking(boyi: &Fixture, body: &str, flags: &str) -> Command {
    let headers = ["stdio", "stdlib", "string", "unistd"]
        .map(|name| format!("#include <{name}.h>\n"))
        .concat();
    boyi.write("sol.c", format!("{headers}int main(void) {{ {body} return 0; }}\n"))
        .write("children", "");
    std::fs::create_dir(boyi.path("tmp")).unwrap();
    let mut command = boyi.command(&format!("hack ervin-joker sol.c --json {flags}"));
    command.env("TMPDIR", boyi.path("tmp")).env("CHILD_LOG", boyi.path("children"));
    command
}

fn is_running(id: &str) -> bool {
    let state = Command::new("ps").args(["-o", "stat=", "-p", id]).output().unwrap().stdout;
    state.trim_ascii().first().is_some_and(|&state| state != b'Z')
}

fn assert_nothing_is_left(boyi: &Fixture) {
    assert!(!boyi.read("children").lines().rev().take(8).any(is_running));
    assert_eq!(boyi.path("tmp").read_dir().unwrap().count(), 0);
    assert!(!boyi.path("litter").exists());
}

/// The report on a C program with this `main`, which must get `verdict`.
#[track_caller]
fn judged(body: &str, verdict: &str) -> Option<Value> {
    let boyi = has("gcc").then(Fixture::new)?;
    let flags = match verdict {
        "agree" => "--max-inputs 20 --time 300",
        "time-limit" => "--time-limit 0.2 --time 300",
        _ => "--memory-limit 64 --time-limit 20 --time 300",
    };
    let report = Run::from(hacking(&boyi, body, flags).output().unwrap())
        .json(i32::from(verdict != "agree"));
    assert_eq!(report["verdict"], verdict, "{report}");
    assert_nothing_is_left(&boyi);
    Some(report)
}

#[test]
fn loops() {
    judged("for (volatile int i = 0;; i = 0) {}", "time-limit");
}

#[test]
fn forks_children() {
    judged(&format!("{LEAVE_CHILD} {SOLVE}"), "agree");
}

#[test]
fn floods_standard_output() {
    judged(
        "for (;;) puts(\"ErvinErvinErvinErvinErvinErvinErvinErvinErvinErvin\");",
        "output-limit",
    );
}

#[test]
fn eats_memory() {
    judged(
        "for (int i = 0; i < 1000; i++) { char *volatile block = malloc(1 << 20); memset(block, 1, 1 << 20); }",
        "memory-limit",
    );
}

#[test]
fn never_reads_its_input() {
    judged("puts(\"Ervin\");", "wrong-answer")
        .inspect(|report| assert_eq!(report["input"], "0 1\n"));
}

#[test]
fn prints_invalid_utf8() {
    judged("puts(\"\\xff\\xfe\\x1b\");", "wrong-answer")
        .inspect(|report| assert_eq!(report["got"], "\u{fffd}\u{fffd}\u{1b}\n"));
}

#[test]
fn crashes() {
    if let Some(report) = judged(
        &format!("{SOLVE} if (n > 777) fputs(\"too big\\n\", stderr), abort();"),
        "runtime-error",
    ) {
        assert_eq!(report["input"], "778 1\n");
        let details = report["details"].to_string();
        assert!(details.contains("SIGABRT") && details.contains("too big"), "{details}");
    }
}

#[test]
fn varies() {
    judged(
        "puts(fgetc(fopen(\"/dev/urandom\", \"r\")) % 4 ? \"Ervin\" : \"Joker\"); printf(\"%d\", getpid());",
        "unstable",
    );
}

#[test]
fn is_interrupted() {
    if has("gcc") {
        let boyi = Fixture::new();
        let mut command = hacking(&boyi, &format!("{LEAVE_CHILD} sleep(600);"), "--time-limit 100");
        let mut child = command.stdout(Stdio::null()).spawn().unwrap();
        while boyi.read("children").is_empty() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(20));
        }
        assert!(
            Command::new("kill")
                .args(["-INT", &child.id().to_string()])
                .status()
                .unwrap()
                .success()
        );
        assert!(!child.wait().unwrap().success());
        assert_nothing_is_left(&boyi);
    }
}
