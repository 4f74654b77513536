//! The programs of a package that check an input, and an output.

use std::fs;
use std::path::Path;
use std::time::Duration;

use boyi_engine::{Comparison, Suite, Test};
use boyi_process::{Crash, Limits, RunEnd, Runner};
use boyi_programs::{Language, Program};
use uuid::Uuid;

use super::{Package, Role, Sources, Version};
use crate::game::ChosenGame;

/// The exit code by which a validator accepts.
const ACCEPTS: i32 = 42;
/// The last part of a Python output validator. Before it go the code that parses the input, and
/// `refusal`, the function that calls the rules file's `@checker`.
const CHECK_OUTPUT: &str = include_str!("../../../../templates/check_output.py");
const CHECK_ANSWER: &str = include_str!("../../../../templates/check_answer.py");
/// A script that adapts a testlib checker to the arguments and exit codes of a Kattis validator.
const RUN_TESTLIB: &str = include_str!("../../../../templates/run_testlib.sh");

impl Package {
    pub(super) fn add_input_validator(
        &mut self,
        sources: &Sources,
        suite: &Suite,
    ) -> anyhow::Result<()> {
        let reader = sources.statement.format().python_reader()?;
        let mut source = format!("{reader}\n\nsys.exit(main(cases, read_case))\n");
        if let ChosenGame::Rules(file) = sources.game
            && let Some(is_valid) = file.stand_alone_valid()
        {
            let with_valid =
                format!("{reader}\n\n{is_valid}\n\n\nsys.exit(main(cases, read_case, is_valid))\n");
            let test = &suite.tests[0];
            if accepts(&with_valid, sources, test, &test.input)? {
                source = with_valid;
            } else {
                self.notes.push(format!(
                    "The input validator lacks the constraint in `valid`, since {} does not run apart from the files beside it. Add that check to `read_case`.",
                    sources.statement.name()
                ));
            }
        }
        self.add("input_validators/validate.py", source, Role::Generated);
        Ok(())
    }

    /// Adds a validator of the answer files. The package format does not define one, but BAPCtools
    /// rejects a package that has neither this nor an output validator.
    pub(super) fn add_answer_validator(&mut self, suite: &Suite) {
        let entry = |test: &Test| {
            let (input, answer) = (fingerprint(&test.input), fingerprint(&test.output));
            format!("    \"{input}\": \"{answer}\",\n")
        };
        let known: String = suite.tests.iter().map(entry).collect();
        let source = CHECK_ANSWER.replace("= {}", &format!("= {{\n{known}}}"));
        self.add("answer_validators/validate.py", source, Role::Generated);
    }

    pub(super) fn add_output_validator(
        &mut self,
        version: Version,
        sources: &Sources,
        suite: &Suite,
    ) -> anyhow::Result<()> {
        let folder = match version {
            Version::Legacy => "output_validators/checker",
            Version::Of2025 => "output_validator",
        };
        if let Some(checker) = sources.checker {
            return self.add_testlib_checker(folder, checker, sources);
        }
        let (ChosenGame::Rules(file), true) = (sources.game, sources.has_checker()) else {
            return Ok(());
        };
        let lack = match file.stand_alone_checker() {
            None => "the @checker asks for a result of search",
            Some(refusal) => {
                let reader = sources.statement.format().python_reader()?;
                let ignores_case = sources.comparison == Comparison::IgnoreCase;
                let source = format!(
                    "{reader}\n\n{refusal}\n\n\n{CHECK_OUTPUT}\n\nsys.exit(check_output(ignore_case={}))\n",
                    if ignores_case { "True" } else { "False" }
                );
                let test = &suite.tests[0];
                if accepts(&source, sources, test, &test.output)? {
                    self.add(format!("{folder}/check.py"), source, Role::Generated);
                    return Ok(());
                }
                "the rules file does not run apart from the files beside it"
            }
        };
        self.notes.push(format!(
            "The package lacks an output validator, since {lack}. Pass a testlib --checker, or write one in {folder}/: it is called as `validator INPUT ANSWER FEEDBACK_DIR < OUTPUT`, and exits 42 to accept and 43 to reject."
        ));
        Ok(())
    }

    fn add_testlib_checker(
        &mut self,
        folder: &str,
        source: &Path,
        sources: &Sources,
    ) -> anyhow::Result<()> {
        let mut files = boyi_programs::portable(source, sources.python.for_programs().as_deref())?;
        let class = files[0].0.trim_end_matches(".java").to_owned();
        let class = shlex::try_quote(&class)?;
        let (javac, java) =
            (format!("javac -encoding UTF-8 {class}.java"), format!("java -cp \"$here\" {class}"));
        let binary = r#""$here/checker""#;
        let language = Language::of(source).expect("the checker has been built");
        let (entry, build, run) = match language {
            Language::C => ("main.c", "cc -O2 -o checker main.c -lm", binary),
            Language::Cpp => ("main.cpp", "c++ -O2 -std=gnu++20 -o checker main.cpp", binary),
            Language::Rust => ("main.rs", "rustc -O --edition 2021 -o checker main.rs", binary),
            Language::Go => ("main.go", "go build -o checker main.go", binary),
            Language::Python => ("main.py", "true", r#"python3 "$here/main.py""#),
            Language::JavaScript => ("main.js", "true", r#"node "$here/main.js""#),
            Language::Java => (&*files[0].0, &*javac, &*java),
            Language::Kotlin => (
                "main.kt",
                "kotlinc main.kt -include-runtime -d checker.jar",
                r#"java -jar "$here/checker.jar""#,
            ),
        };
        let build = format!("#!/bin/sh\ncd \"$(dirname \"$0\")\" && {build}\n");
        self.add(format!("{folder}/build"), build, Role::Script);
        self.add(format!("{folder}/run"), RUN_TESTLIB.replace("CHECKER", run), Role::Script);
        files[0].0 = entry.to_owned();
        for (name, text) in files {
            anyhow::ensure!(
                !name.starts_with(".."),
                "--checker needs {name}, which lies outside its folder and so cannot go into the package"
            );
            self.add(format!("{folder}/{name}"), text, Role::Generated);
        }
        Ok(())
    }
}

/// A hash of `text`. It must match `fingerprint` in `check_answer.py`.
fn fingerprint(text: &str) -> Uuid {
    Uuid::new_v5(&Uuid::nil(), text.as_bytes())
}

/// Whether the Python validator `source` accepts `stdin` for `test`. It is run alone in an empty
/// folder, as at the judge.
fn accepts(source: &str, sources: &Sources, test: &Test, stdin: &str) -> anyhow::Result<bool> {
    let folder = tempfile::tempdir()?;
    let mut command = vec![sources.python.for_rules(), "-I".into()];
    for (name, text) in [("validate.py", source), ("in", &test.input), ("ans", &test.output)] {
        fs::write(folder.path().join(name), text)?;
        command.push(folder.path().join(name).into());
    }
    command.push(folder.path().into());
    let limits = Limits { cpu_time: Duration::from_secs(60), memory: 1 << 30, ..Limits::default() };
    let run = Program::command(&command)?.run(&mut Runner::new(), stdin.as_bytes(), &limits)?;
    Ok(matches!(run.ending, RunEnd::Crashed(Crash::ExitCode(ACCEPTS))))
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use boyi_engine::OutputChecker;
    use boyi_programs::{BuildOptions, CheckerProgram};

    use super::*;

    /// A checker that acts as the output file says: `EXIT CODE|STANDARD OUTPUT|STANDARD ERROR`.
    const CHECKER: &str = "\
import os, sys
code, out, err = open(sys.argv[2]).read().split('|')
os.write(1, out.encode())
os.write(2, err.encode())
os.kill(os.getpid(), -int(code)) if int(code) < 0 else sys.exit(int(code))";

    #[derive(Debug)]
    enum Expected {
        Accepts,
        /// With exactly this reason.
        Refuses(&'static str),
        /// With these words in the error.
        Fails(&'static str),
    }
    use Expected::*;

    const BEHAVIOURS: &[(&str, Expected)] = &[
        ("0||ok 3 numbers", Accepts),
        ("0|wrong answer on standard output|", Accepts),
        ("0||ok\npoints 0 in the middle\nok", Accepts),
        ("1|log|wrong answer 1st\n", Refuses("wrong answer 1st")),
        ("1|the other player wins\n|", Refuses("the other player wins")),
        ("4||goroutine is a word", Refuses("goroutine is a word")),
        ("8||", Refuses("no reason is given")),
        ("0||partially correct (0) none", Refuses("partially correct (0) none")),
        ("7||log\npoints 0.0 none\n\n", Refuses("log\npoints 0.0 none")),
        ("1||partially correct (1) some", Fails("gave points")),
        ("0||points 0.5", Fails("gave points")),
        ("7||points 2.5", Fails("gave points")),
        ("0||wrong answer 1st", Fails("yet exited with 0")),
        ("1||Traceback (most recent call last):\nZeroDivisionError", Fails("ZeroDivisionError")),
        ("1||Exception in thread \"main\"", Fails("uncaught error")),
        ("1||TypeError\n\nNode.js v20.1.0", Fails("uncaught error")),
        ("2||panic: oops\n\ngoroutine 1 [running]:", Fails("uncaught error")),
        ("3||FAIL the jury is wrong", Fails("the jury is wrong")),
        ("42||", Fails("exit code 42")),
        ("-9||points 0", Fails("gave points")),
    ];

    #[test]
    fn a_package_reads_a_testlib_checker_as_boyi_does() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            fs::write(folder.path().join(name), text).unwrap();
            folder.path().join(name)
        };
        let options = BuildOptions { cache_dir: Some(folder.path().into()), ..Default::default() };
        let checker = CheckerProgram::build(&write("main.py", CHECKER), &options).unwrap();
        let script = write("run", &RUN_TESTLIB.replace("CHECKER", r#"python3 "$here/main.py""#));
        for (behaviour, expected) in BEHAVIOURS {
            let ruling = checker.refusal("", behaviour, "");
            let code = match (expected, &ruling) {
                (Accepts, Ok(None)) => ACCEPTS,
                (Refuses(reason), Ok(Some(given))) if reason == given => 43,
                (Fails(words), Err(failure)) if failure.to_string().contains(words) => 1,
                _ => panic!("{behaviour:?}: expected {expected:?}, got {ruling:?}"),
            };
            let output = fs::File::open(write("output", behaviour)).unwrap();
            let mut judge = Command::new("sh");
            judge.arg(&script).args(["in", "ans"]).arg(folder.path()).stdin(output);
            assert_eq!(judge.output().unwrap().status.code(), Some(code), "{behaviour:?}");
        }
    }
}
