//! The result of a run, and how its ending follows from what was measured.

use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;
use std::{fmt, io};

use crate::protocol::{Measured, StopReason};
use crate::{Limits, MIB};

/// What one run of a program did.
#[derive(Clone, Debug)]
pub struct Run {
    /// How it ended.
    pub ending: RunEnd,
    /// Its standard output or its [named file](crate::NamedFiles), cut at the output limit.
    pub stdout: Vec<u8>,
    /// At least the last 32 KiB of its standard error, with invalid UTF-8 replaced.
    pub stderr_tail: String,
    /// User and system time, child processes included.
    pub cpu_time: Duration,
    /// Peak resident memory in bytes. It never reads below a few MiB.
    pub peak_memory: u64,
    /// Whether the program was given input but never read from standard input.
    pub left_input_unread: bool,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunEnd {
    /// It exited with code 0, within every limit.
    Finished,
    /// It exited with another code, or was killed by a signal.
    Crashed(Crash),
    /// It took too long.
    TimeLimit(Clock),
    /// It used too much memory, or died because an allocation was refused.
    MemoryLimit,
    /// It wrote too much to standard output.
    OutputLimit,
}

/// How a program crashed. Displays as `exit code 3` or `signal SIGSEGV`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crash {
    /// It exited with this code, which is not 0.
    ExitCode(i32),
    /// It was killed by the signal with this number.
    Signal(i32),
}

/// Which time limit a program passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// It computed for too long.
    Cpu,
    /// It slept or blocked for too long.
    Wall,
    /// In a dialogue, it waited for input when its own answer was due. It may not have flushed.
    Input,
}

/// Why a run has no verdict. None of these is evidence against the program.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// The run was stopped through a [`Cancel`](crate::Cancel).
    #[error("the run was cancelled")]
    Cancelled,
    /// The system would not start the program, or would not let it be killed.
    #[error("cannot run {}: {reason}", program.display())]
    Start {
        /// The executable.
        program: PathBuf,
        /// What the system said.
        reason: String,
    },
    /// The scratch folder or the supervising process failed.
    #[error("cannot supervise the program: {0}")]
    Io(io::Error),
}

impl From<io::Error> for RunError {
    fn from(cause: io::Error) -> Self {
        Self::Io(cause)
    }
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::ExitCode(code) => write!(f, "exit code {code}"),
            Self::Signal(number) => match signal_hook::low_level::signal_name(number) {
                Some(name) => write!(f, "signal {name}"),
                None => write!(f, "signal {number}"),
            },
        }
    }
}

impl Run {
    /// A run that ended well, and whose standard error was not kept.
    pub(crate) fn finished(stdout: Vec<u8>, cpu_time: Duration, peak_memory: u64) -> Self {
        Self {
            ending: RunEnd::Finished,
            stdout,
            stderr_tail: String::new(),
            cpu_time,
            peak_memory,
            left_input_unread: false,
        }
    }

    pub(crate) fn new(
        limits: &Limits,
        usage: &Measured,
        stdout: Vec<u8>,
        stderr: &[u8],
    ) -> Result<Self, RunError> {
        let stderr_tail = String::from_utf8_lossy(stderr).into_owned();
        let status = ExitStatus::from_raw(usage.wait_status);
        let crash = (status.signal().map(Crash::Signal))
            .or(status.code().filter(|&code| code != 0).map(Crash::ExitCode));
        // The final measurements count too: a program may pass a limit after the last periodic
        // check.
        let ending = match (usage.stop, crash) {
            (Some(StopReason::Cancelled), _) => return Err(RunError::Cancelled),
            (Some(StopReason::Output), _) => RunEnd::OutputLimit,
            _ if usage.peak_memory > limits.memory => RunEnd::MemoryLimit,
            _ if usage.cpu_time > limits.cpu_time => RunEnd::TimeLimit(Clock::Cpu),
            (Some(StopReason::Memory), _) => RunEnd::MemoryLimit,
            (Some(StopReason::Cpu), _) => RunEnd::TimeLimit(Clock::Cpu),
            (Some(StopReason::Wall), _) => RunEnd::TimeLimit(Clock::Wall),
            (Some(StopReason::Input), _) => RunEnd::TimeLimit(Clock::Input),
            (None, None) => RunEnd::Finished,
            (None, Some(crash)) => {
                if filled_stack(crash, usage.peak_memory, limits.memory)
                    || refused_allocation(crash, &stderr_tail)
                {
                    RunEnd::MemoryLimit
                } else {
                    RunEnd::Crashed(crash)
                }
            }
        };
        Ok(Self {
            ending,
            stdout,
            stderr_tail,
            cpu_time: usage.cpu_time,
            peak_memory: usage.peak_memory,
            left_input_unread: usage.left_input_unread,
        })
    }
}

/// Whether a crash is a stack overflow at the memory limit. The stack is as large as that limit, so
/// endless recursion crashes with a `peak` close to the `limit`. The kernel counts pages only
/// roughly, so a peak slightly below the limit counts too, or the verdict would vary between runs.
fn filled_stack(crash: Crash, peak: u64, limit: u64) -> bool {
    matches!(crash, Crash::Signal(libc::SIGSEGV | libc::SIGBUS))
        && peak >= limit - MIB.min(limit / 64)
}

/// Whether a language's runtime ended the program for lack of memory. Both the kind of exit and the
/// message on standard error must match.
fn refused_allocation(crash: Crash, stderr: &str) -> bool {
    let last_line = stderr.lines().next_back().unwrap_or_default();
    match crash {
        // The messages of C++, Node.js and Rust, in that order.
        Crash::Signal(libc::SIGABRT) => {
            last_line.ends_with("std::bad_alloc")
                || stderr.contains("JavaScript heap out of memory")
                || stderr.lines().any(|line| {
                    line.contains("memory allocation of ") && line.ends_with(" bytes failed")
                })
        }
        // The messages of Python, of a JVM without `-XX:+ExitOnOutOfMemoryError`, and of Node.js.
        Crash::ExitCode(1) => {
            last_line.split(':').next().is_some_and(|name| name.ends_with("MemoryError"))
                || stderr.contains("\" java.lang.OutOfMemoryError")
                || stderr.contains("\nRangeError: Array buffer allocation failed")
        }
        // The message of Go.
        Crash::ExitCode(2) => stderr
            .lines()
            .any(|line| line.starts_with("fatal error: ") && line.ends_with("out of memory")),
        Crash::ExitCode(3) => last_line.contains("Terminating due to java.lang.OutOfMemoryError"),
        _ => false,
    }
}
