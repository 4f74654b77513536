//! What `hack` knows of the guess for a rules file. It is kept in the cache folder, so that the same rules
//! are not guessed at, vetted or proved again after every edit of a program.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Instant, UNIX_EPOCH};

use boyi_engine::{GuessStore, Halt, Note, Problem, Standing};
use boyi_rules_file::RulesFile;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::commands::guess;
use crate::files::{self, Existing};

/// If an earlier run looked for a guess and found none, boyi looks again only when it has at least
/// this many times as long as that run had.
const LONGER: f64 = 1.5;

#[derive(Serialize, Deserialize)]
#[serde(remote = "Standing")]
enum KeptStanding {
    Proved,
    Tested { searched: u64, plies: u64 },
    Unfit(String),
}

#[derive(Serialize, Deserialize)]
enum GuessRecord {
    Guess {
        /// The guess that was found; `None` for the file's own.
        python: Option<String>,
        #[serde(with = "KeptStanding")]
        standing: Standing,
    },
    NoneFound {
        seconds: f64,
    },
}

pub(super) struct KeptGuesses<'a> {
    file: &'a RulesFile,
    /// Whether boyi may look for a guess, or use one that an earlier run has found.
    may_find: bool,
    /// The cache file; `None` if there can be none. Its name is computed lazily, since most hunts
    /// find the program's fault before they need a guess.
    path: OnceLock<Option<PathBuf>>,
    /// The Python of a guess that boyi found, and the rules file with that guess appended.
    found: OnceLock<(String, RulesFile)>,
}

impl<'a> KeptGuesses<'a> {
    pub(super) fn new(file: &'a RulesFile, may_find: bool) -> Self {
        Self { file, may_find, path: OnceLock::new(), found: OnceLock::new() }
    }

    /// The path of the cache file. Its name is a hash of what the cached result depends on: the
    /// rules, this build of boyi, and the environment variables that choose the SMT solver.
    fn path(&self) -> Option<&PathBuf> {
        let path = || {
            let program = std::env::current_exe().and_then(|path| path.metadata()).ok()?;
            let built = program.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
            let solver = ["BOYI_SOLVER", "PATH"].map(std::env::var_os);
            let key =
                format!("{:?}", (self.file.fingerprint().ok()?, program.len(), built, solver));
            let hash = Uuid::new_v5(&Uuid::nil(), key.as_bytes()).simple();
            Some(boyi_programs::cache_folder()?.join(format!("guess-{hash}.json")))
        };
        self.path.get_or_init(path).as_ref()
    }

    fn read(&self) -> Option<GuessRecord> {
        serde_json::from_slice(&std::fs::read(self.path()?).ok()?).ok()
    }

    fn write(&self, record: &GuessRecord) {
        if let Some((path, json)) = self.path().zip(serde_json::to_vec(record).ok()) {
            // A record that cannot be written only makes the next run slower.
            _ = files::write(path, &json, Existing::Replace);
        }
    }

    fn with_guess(&self, python: String) -> Option<&dyn Problem> {
        let file = self.file.with_appended(&format!("\n\n{python}")).ok()?;
        Some(&self.found.get_or_init(|| (python, file)).1)
    }

    /// Shows the guess that was found, if there is one: the user has not seen it.
    pub(super) fn note(&self) -> Option<Note> {
        let (python, _) = self.found.get()?;
        let code = python.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let code: String = code.map(|line| format!("\n  {line}")).collect();
        Some(Note::Text(format!("The rules file has no guess, so boyi found this one:{code}")))
    }
}

impl GuessStore for KeptGuesses<'_> {
    fn recall(&self) -> Option<(&dyn Problem, Standing)> {
        match self.read()? {
            GuessRecord::Guess { python: None, standing } => Some((self.file, standing)),
            GuessRecord::Guess { python: Some(python), standing } if self.may_find => {
                Some((self.with_guess(python)?, standing))
            }
            GuessRecord::Guess { .. } | GuessRecord::NoneFound { .. } => None,
        }
    }

    fn keep(&self, standing: &Standing) {
        let python = self.found.get().map(|(python, _)| python.clone());
        self.write(&GuessRecord::Guess { python, standing: standing.clone() });
    }

    fn find(&self, halt: &Halt) -> Option<(&dyn Problem, bool)> {
        let allowed = halt.time_left().filter(|_| self.may_find)?.as_secs_f64();
        if matches!(self.read(), Some(GuessRecord::NoneFound { seconds }) if allowed < LONGER * seconds)
        {
            return None;
        }
        let started = Instant::now();
        let Some(found) = guess::find(self.file, 1, halt) else {
            // `halt` comes early if the hunt finds a counterexample. Then record only the time that
            // was really spent, so that the next run looks again.
            let seconds = if halt.is_due() { started.elapsed().as_secs_f64() } else { allowed };
            self.write(&GuessRecord::NoneFound { seconds });
            return None;
        };
        Some((self.with_guess(found.python)?, found.is_proved))
    }
}
