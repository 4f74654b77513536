//! What a Kattis package holds besides its tests, in the legacy version of the format.

mod samples;
mod statement;
mod submissions;
mod validator;

use std::path::Path;

use boyi_engine::{Comparison, Statement, Suite};

pub(super) use self::submissions::Programs;
use crate::files::{self, Existing};
use crate::game::{Game, PythonArg};

const VALIDATOR: &str = "input_validators/validate.py";
const STATEMENT: &str = "problem_statement/problem.en.tex";
/// The judge's limit on output unless a package sets another, in MiB.
const USUAL_OUTPUT_MIB: usize = 8;

/// How the judge must decide whether an output is right.
#[derive(Clone, Copy)]
pub(super) enum Judging {
    Compare(Comparison),
    Checker,
}

/// What a package is made from.
pub(super) struct Sources<'a> {
    pub(super) game: &'a Game,
    pub(super) statement: &'a Statement,
    pub(super) python: &'a PythonArg,
    pub(super) programs: Programs<'a>,
    pub(super) judging: Judging,
    /// The limit on memory under which the programs were judged, in bytes.
    pub(super) memory_limit: u64,
}

struct File {
    path: String,
    contents: Vec<u8>,
    /// Whether the setter is meant to edit it, so that even `--force` keeps it.
    is_the_setters: bool,
}

/// The files of a package, but for its tests.
#[derive(Default)]
pub(super) struct Package {
    files: Vec<File>,
}

impl Package {
    /// Gives `suite` short samples if it has none, and notes what the package lacks.
    pub(super) fn new(sources: &Sources, suite: &mut Suite) -> anyhow::Result<Self> {
        let Sources { game, statement, judging, .. } = *sources;
        let made_samples = samples::add_if_none(&**game, statement, suite)?;
        let comparison = if let Judging::Compare(by) = judging { Some(by) } else { None };
        let submissions =
            submissions::sort(&sources.programs, statement, comparison, suite, made_samples)?;
        let (validator, lack) = validator::write(game, statement, sources.python, suite)?;
        suite.notes.extend(lack);
        suite.notes.extend(match judging {
            Judging::Compare(_) => None,
            Judging::Checker => Some("The package lacks an output validator, since more than one output is right. Write one in output_validators/: it is called as `validator INPUT ANSWER FEEDBACK_DIR < OUTPUT`, and exits 42 to accept and 43 to reject.".to_owned()),
        });
        let name = Path::new(statement.name()).file_stem().unwrap_or_default().to_string_lossy();
        let needs_memory_limit = submissions.iter().any(|program| program.exceeds_memory);
        let memory_limit = needs_memory_limit.then_some(sources.memory_limit);
        let mut package = Self::default();
        package.add("problem.yaml", configuration(&name, judging, memory_limit, suite), true);
        package.add(STATEMENT, statement::outline(&name, statement), true);
        package.add(VALIDATOR, validator, false);
        for submission in submissions {
            package.add(&submission.path, submission.source, false);
        }
        Ok(package)
    }

    fn add(&mut self, path: &str, contents: impl Into<Vec<u8>>, is_the_setters: bool) {
        self.files.push(File { path: path.to_owned(), contents: contents.into(), is_the_setters });
    }

    /// Leaves out the files that must not replace what `out` holds, and returns notes on `out`.
    pub(super) fn make_room(
        &mut self,
        out: &Path,
        existing: Existing,
    ) -> anyhow::Result<Vec<String>> {
        let mut notes = Vec::new();
        self.files.retain(|file| {
            let path = out.join(&file.path);
            let is_kept = path.exists() && (file.is_the_setters || existing == Existing::Keep);
            if is_kept && std::fs::read(&path).ok().as_ref() != Some(&file.contents) {
                notes.push(format!(
                    "{} is kept as it was. Remove it to get a new one.",
                    path.display()
                ));
            }
            !is_kept
        });
        for path in self.files.iter().map(|file| out.join(&file.path)) {
            files::create_folder(path.parent().unwrap_or(out))?;
            files::check_writable(&path)?;
        }
        let folder = out.canonicalize().unwrap_or_else(|_| out.to_owned());
        let folder = folder.file_name().unwrap_or_default().to_string_lossy();
        if !folder.chars().all(|letter| letter.is_ascii_lowercase() || letter.is_ascii_digit()) {
            notes.push(format!(
                "Rename the folder `{folder}`: the name of a Kattis package holds only a-z and 0-9."
            ));
        }
        Ok(notes)
    }

    pub(super) fn write(&self, out: &Path, existing: Existing) -> anyhow::Result<()> {
        (self.files.iter())
            .try_for_each(|file| files::write(&out.join(&file.path), &file.contents, existing))
    }

    /// The files to be written, within the output folder.
    pub(super) fn paths(&self) -> Vec<&str> {
        self.files.iter().map(|file| file.path.as_str()).collect()
    }
}

/// The text of `problem.yaml`.
fn configuration(name: &str, judging: Judging, memory_limit: Option<u64>, suite: &Suite) -> String {
    // A string of JSON is one of YAML too, if it holds none of the controls that YAML forbids.
    let name = serde_json::Value::from(name.replace(char::is_control, " "));
    let mut text = format!("# Add author, source, license and uuid.\nname: {name}\n");
    text += match judging {
        Judging::Compare(Comparison::IgnoreCase) => "",
        Judging::Compare(Comparison::Strict) => {
            "validator_flags: case_sensitive space_change_sensitive\n"
        }
        Judging::Compare(_) => "validator_flags: case_sensitive\n",
        Judging::Checker => "validation: custom\n",
    };
    // The judge wants room for twice the longest answer.
    let longest = suite.tests.iter().map(|test| test.output.len()).max().unwrap_or(0);
    let output = Some((2 * longest).div_ceil(1 << 20)).filter(|&mib| mib > USUAL_OUTPUT_MIB);
    if memory_limit.is_some() || output.is_some() {
        text += "limits:\n";
        text.extend(memory_limit.map(|bytes| format!("  memory: {}\n", bytes >> 20)));
        text.extend(output.map(|mib| format!("  output: {mib}\n")));
    }
    text
}
