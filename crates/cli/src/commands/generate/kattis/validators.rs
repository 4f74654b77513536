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
/// Follows the reader of the input and the `refusal` of a rules file.
const CHECK_OUTPUT: &str = include_str!("../../../../templates/check_output.py");
const CHECK_ANSWER: &str = include_str!("../../../../templates/check_answer.py");
/// Calls a testlib checker as the judge calls a validator.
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

    /// The format has no such validator, but BAPCtools fails a package that has neither this nor an
    /// output validator.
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
            return self.add_testlib_checker(folder, checker);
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

    fn add_testlib_checker(&mut self, folder: &str, source: &Path) -> anyhow::Result<()> {
        let mut files = boyi_programs::portable(source)?;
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

/// As `check_answer.py` computes it.
fn fingerprint(text: &str) -> Uuid {
    Uuid::new_v5(&Uuid::nil(), text.as_bytes())
}

/// Whether a validator in Python accepts `stdin` for `test`, when it stands alone in a folder.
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
