//! The options of a hunt.

use std::time::Duration;

use boyi_cases::Case;

use crate::compare::Comparison;
use crate::drivers::vetting::GuessStore;
use crate::judging::OutputChecker;
use crate::sample::Sample;
use crate::subject::OpenSubject;

/// How to run [`hack`](crate::hack) and [`test_suite`](crate::test_suite).
#[derive(Clone)]
pub struct HackOptions<'a> {
    /// The seed of the drawn cases.
    pub seed: u64,
    /// How long to hunt. Shrinking a failure takes up to five seconds on top of this, and may also
    /// use some of the time that the hunt had left.
    pub time: Duration,
    /// Stop after this many inputs, which are the same on every machine.
    pub max_inputs: Option<u64>,
    /// How many inputs are run at once.
    pub jobs: usize,
    /// How outputs are compared.
    pub comparison: Comparison,
    /// Legal inputs to try first.
    pub saved: Vec<Vec<Case>>,
    /// A second program, to give answers where neither search nor a verified formula reaches.
    pub reference: Option<&'a dyn OpenSubject>,
    /// Extra samples, apart from the problem's own. They must have passed
    /// [`check_samples`](crate::check_samples).
    pub samples: Vec<Sample>,
    /// What judges an output, in place of the comparison or the problem's own checker.
    pub checker: Option<&'a dyn OutputChecker>,
    /// Finds a guess where the problem has none, and keeps what is known of one between runs.
    pub guesses: Option<&'a dyn GuessStore>,
    /// Whether a test set may hold answers that rest on an unproved guess alone.
    pub trusts_guess: bool,
    /// A callback that is told the current activity, and how many cases have been run.
    pub progress: &'a (dyn Fn(&str, u64) + Sync),
}

impl Default for HackOptions<'_> {
    fn default() -> Self {
        Self {
            seed: 1,
            time: Duration::from_secs(10),
            max_inputs: None,
            jobs: std::thread::available_parallelism().map_or(1, usize::from),
            comparison: Comparison::default(),
            saved: Vec::new(),
            reference: None,
            samples: Vec::new(),
            checker: None,
            guesses: None,
            trusts_guess: false,
            progress: &|_, _| {},
        }
    }
}
