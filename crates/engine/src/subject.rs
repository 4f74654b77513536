//! Subjects: the things whose answers are in doubt. Each kind is a file in this folder, except programs,
//! which need processes.

pub(crate) mod formula;
pub(crate) mod mistake;

use std::time::Duration;

use boyi_cases::{Case, Int};

use crate::failure::{Failure, Lack};
use crate::note::Note;
use crate::source::Lane;
use crate::statement::Statement;
use crate::verdict::Verdict;

/// What one run in a fresh process took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Usage {
    /// The CPU time.
    pub time: Duration,
    /// The most memory in use at once.
    pub bytes: u64,
}

/// What a subject did with an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reply {
    /// What it printed.
    pub output: String,
    /// The verdict and its details, if the run crashed or exceeded a limit.
    pub fault: Option<(Verdict, String)>,
    /// What the run took, if it had a process of its own.
    pub usage: Option<Usage>,
}

impl Reply {
    /// A run that ended well.
    pub fn printed(output: String) -> Self {
        Self { output, fault: None, usage: None }
    }

    /// Marks the run as having crashed or exceeded a limit.
    pub fn failing(self, verdict: Verdict, detail: String) -> Self {
        Self { fault: Some((verdict, detail)), ..self }
    }
}

/// Something whose answers are in doubt: a formula, a known mistake, or a program.
pub trait Subject: Send {
    /// Runs it on one whole input.
    fn reply(&mut self, statement: &Statement, input: &[Case]) -> Result<Reply, Failure>;

    /// Starts it for interactive play.
    fn converse(&mut self) -> Result<Box<dyn Dialogue + '_>, Failure> {
        Err(Lack::Method("converse").into())
    }

    /// Starts it for interactive play by a warm rerun. As with [`warm_reply`](Self::warm_reply), a
    /// failure counts only if a fresh run repeats it.
    fn warm_converse(&mut self) -> Result<Box<dyn Dialogue + '_>, Failure> {
        self.converse()
    }

    /// Whether it can do warm reruns at present. If not, the `warm_` methods start a fresh process.
    fn has_warm_reruns(&self) -> bool {
        false
    }

    /// Runs it on a small input by a warm rerun. A pass is believed, but a failure counts only if
    /// [`reply`](Self::reply) repeats it.
    fn warm_reply(&mut self, statement: &Statement, input: &[Case]) -> Result<Reply, Failure> {
        self.reply(statement, input)
    }

    /// Hears that a failure in a warm rerun did not repeat in a fresh process. It should stop using that
    /// kind of rerun.
    fn distrust_warm(&mut self) {}

    /// Asks for only an eighth of the time limit, to see quickly which part of an input is slow.
    /// No verdict rests on such a run.
    fn set_impatient(&mut self, _impatient: bool) {}

    /// Multiplies every limit by 1.5 during shrinking. Otherwise the input would shrink until it only
    /// just exceeds a limit here, and might pass at the judge.
    fn set_lenient(&mut self, _lenient: bool) {}

    /// Tells the subject that it has passed `input` in a hunt, and whether its answers were
    /// compared. It may run the input again with sanitizers or line coverage, and report the
    /// results in [`OpenSubject::inspect`].
    fn hear_passed(&mut self, _statement: &Statement, _input: &[Case], _was_compared: bool) {}

    /// How to find out whether its answer varies.
    fn repeatability(&self) -> Repeatability {
        Repeatability::Certain
    }
}

/// A running subject that is sent lines and answers in words. Dropping it ends the subject.
pub trait Dialogue {
    /// Sends one or more lines.
    fn send(&mut self, lines: &str);

    /// The subject's next word; `None` if it has ended or has been stopped.
    fn word(&mut self) -> Result<Option<String>, Failure>;

    /// Waits for the subject to end. The reply's output is whatever [`word`](Self::word) has not
    /// read.
    fn finish(self: Box<Self>) -> Result<Reply, Failure>;
}

/// A subject that several threads can run.
pub trait OpenSubject: Sync {
    /// The subject, for one thread.
    fn open(&self) -> Result<Box<dyn Subject + '_>, Failure>;

    /// Remarks for the report on how it was built and run.
    fn remarks(&self) -> Vec<Note> {
        Vec::new()
    }

    /// What sanitizers and line coverage show on some of the inputs that it has passed. It is asked once,
    /// after a hunt that has found no counterexample.
    fn inspect(&self) -> Vec<Note> {
        Vec::new()
    }

    /// The integer constants in its source file.
    fn constants(&self) -> Vec<Int> {
        Vec::new()
    }

    /// Sources of cases that are aimed at this subject. They must start no work until their first draw.
    fn lanes<'a>(&'a self, _statement: &'a Statement) -> Vec<Lane<'a>> {
        Vec::new()
    }
}

/// Whether a subject gives the same output for the same input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeatability {
    /// It always does, as a formula does.
    Certain,
    /// It may not, so a failing input is run again.
    Unknown,
    /// It may seed random numbers from `time(0)`, so a failing input is also run in later seconds.
    ReadsClock,
}
