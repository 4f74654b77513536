//! A child that starts once and then runs a program again and again, and the protocol that it
//! speaks.
//!
//! A supervisor starts the server and will end it, but inputs go straight to it. Its standard input
//! is a regular file that is rewritten for each run, or a pipe if it holds dialogues. Its standard
//! output is a pipe. Two more pipes are named by `BOYI_WARM_REQUESTS` and `BOYI_WARM_REPLIES`.
//!
//! A request is one byte, the [`Way`] to run. A reply is two 32-bit numbers. The first reply is
//! sent at start-up: the fastest way that the server offers, and 1 if the program may depend on
//! Python's hash seed. Each later reply ends a run: one of the codes below, and the peak memory in
//! KiB.

mod core;
mod dialogue;
mod scratch;

use std::fs::{self, File};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use self::core::SharedCore;
use crate::connection::Connection;
use crate::protocol::{Mode, Request, readable};
use crate::{Launch, Limits, Run, Runner, supervisor, system};
pub use dialogue::{Transcript, WarmConversation};
use scratch::Scratch;

const FINISHED: u32 = 0;
const UNSUPPORTED: u32 = 2;
/// The run ended well, but the server cannot make another.
const FINISHED_LAST: u32 = 3;

/// How long a server may take to start. It may import large libraries on a busy machine.
const START_TIME: Duration = Duration::from_secs(30);
/// How long to wait for the reply before reading any output. A short run then wakes this thread
/// once, not at every write.
const HEAD_START: Duration = Duration::from_millis(10);

/// How a program is run again, from the slowest to the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    /// In a new process.
    Fresh = 0,
    /// In a copy of a process that has started up.
    Fork = b'f' as isize,
    /// In the same process, which is put back as it was.
    Rewind = b'r' as isize,
}

/// What a server's program reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feed {
    /// A whole input at a time, through [`Server::run`].
    Whole,
    /// The lines of a dialogue, through [`Server::converse`].
    Lines,
}

/// How a run in a server ended.
#[derive(Debug)]
pub enum Rerun {
    /// With exit code 0. The run's `cpu_time` holds wall-clock time. Standard error is not kept.
    Finished(Run),
    /// With a signal or an exit code other than 0.
    Failed,
    /// The program did something that this [`Way`] cannot undo, such as starting a thread.
    Unsupported,
    /// The program was still running when the time allowed for the run ended.
    Overdue,
    /// It printed too much or left out its output file, or the server died.
    Lost,
}

/// A started server. Dropping it kills all of its processes.
#[derive(Debug)]
pub struct Server {
    connection: Connection,
    request: Request,
    feed: Feed,
    way: Way,
    sees_hash_seed: bool,
    runs: u64,
    is_spent: bool,
    /// The file that the program reads, or the reading end of its pipe.
    input: File,
    /// How many bytes that file holds.
    input_length: usize,
    output: PipeReader,
    requests: PipeWriter,
    replies: PipeReader,
    /// The server's ends of the pipes. It opens them by their paths in `/proc`, so they must stay
    /// open here. As a result no pipe ever reports a hang-up.
    _far_ends: (PipeWriter, PipeReader, PipeWriter),
    scratch: Option<Scratch>,
    core: SharedCore,
}

impl Server {
    /// Whether this system can have servers.
    pub const IS_SUPPORTED: bool = system::HAS_SERVERS;

    /// Starts `launch` as a server. It will rerun the program in `way`, or by forking if `way` is
    /// [`Way::Rewind`] and the server does not offer that.
    pub fn start(
        mut runner: Runner,
        launch: Launch,
        limits: &Limits,
        feed: Feed,
        way: Way,
    ) -> io::Result<Self> {
        let input = match feed {
            Feed::Whole => supervisor::nameless_file(&std::env::temp_dir())?,
            Feed::Lines => OwnedFd::from(io::pipe()?.0).into(),
        };
        let (output, far_output) = io::pipe()?;
        let (far_requests, requests) = io::pipe()?;
        let (replies, far_replies) = io::pipe()?;
        rustix::io::ioctl_fionbio(&output, true)?;
        let request = Request {
            launch: launch
                .env("BOYI_WARM_REQUESTS", path_of(&far_requests)?)
                .env("BOYI_WARM_REPLIES", path_of(&far_replies)?),
            limits: *limits,
            mode: Mode::Server { input: path_of(&input)?, output: path_of(&far_output)? },
        };
        let connection = runner.take_connection()?;
        connection.send(&request, &[])?;
        let mut server = Self {
            connection,
            request,
            feed,
            way,
            sees_hash_seed: false,
            runs: 0,
            is_spent: false,
            input,
            input_length: 0,
            output,
            requests,
            replies,
            _far_ends: (far_output, far_requests, far_replies),
            scratch: None,
            core: SharedCore::default(),
        };
        // Output from the server's start-up, such as what a Python library prints on import, is
        // discarded. Warm runs then lack it, which the first comparison with a fresh run detects.
        let [offer, sees_hash_seed] = server.await_reply(&mut Vec::new(), START_TIME)?;
        server.way = way.min(if offer == Way::Rewind as u32 { Way::Rewind } else { Way::Fork });
        server.sees_hash_seed = sees_hash_seed != 0;
        let links = &server.request.launch.links;
        server.scratch = Some(Scratch::open(server.connection.scratch(), links)?);
        Ok(server)
    }

    /// What its program reads.
    pub fn feed(&self) -> Feed {
        self.feed
    }

    /// How it runs the program again.
    pub fn way(&self) -> Way {
        self.way
    }

    /// Whether the program's output may depend on Python's hash seed, as the order of a set of
    /// strings does. All runs of one server share one seed.
    pub fn sees_hash_seed(&self) -> bool {
        self.sees_hash_seed
    }

    /// How many runs it has begun.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// Whether the last run has left the server unable to run the program again.
    pub fn is_spent(&self) -> bool {
        self.is_spent
    }

    /// Kills all of its processes, and gives back the runner.
    pub fn stop(mut self) -> Runner {
        let mut runner = Runner::new();
        self.connection.cancel();
        if self.connection.receive(&self.request).is_ok() {
            runner.connection = Some(self.connection);
        }
        runner
    }

    /// Runs the program on `input`, for at most `patience` by the wall clock.
    pub fn run(&mut self, input: &[u8], patience: Duration) -> Rerun {
        self.exchange(input, patience).unwrap_or_else(|error| self.give_up(&error))
    }

    fn exchange(&mut self, input: &[u8], patience: Duration) -> io::Result<Rerun> {
        let folder = self.tidy_scratch()?;
        self.input.write_all_at(input, 0)?;
        if std::mem::replace(&mut self.input_length, input.len()) > input.len() {
            self.input.set_len(input.len() as u64)?;
        }
        self.request.launch.files.provide(&mut self.input, &folder)?;
        let (started, mut stdout) = (Instant::now(), Vec::new());
        // A forked program may start threads, which must be able to use every core.
        let is_alone = self.way == Way::Rewind;
        let held = is_alone.then(|| self.core.join(&self.connection));
        self.begin_run()?;
        let reply = self.await_reply(&mut stdout, patience)?;
        drop(held);
        let time = started.elapsed();
        let (files, limit) = (&self.request.launch.files, self.request.limits.output);
        if reply[0] == FINISHED || reply[0] == FINISHED_LAST {
            let length = files.output_length(&folder);
            let is_missing = length.is_none() && files.output.is_some() && !files.is_optional;
            if is_missing || length > Some(limit) {
                return Ok(Rerun::Lost);
            }
            stdout = files.read_output(&folder, limit)?.unwrap_or(stdout);
        }
        Ok(self.conclude(reply, stdout, time))
    }

    fn tidy_scratch(&self) -> io::Result<PathBuf> {
        let scratch = self.scratch.as_ref().expect("it is opened at the start");
        scratch.tidy()?;
        Ok(scratch.path().to_owned())
    }

    fn begin_run(&mut self) -> io::Result<()> {
        self.runs += 1;
        self.requests.write_all(&[self.way as u8])
    }

    fn conclude(&mut self, [code, peak_kib]: [u32; 2], stdout: Vec<u8>, time: Duration) -> Rerun {
        self.is_spent = code == FINISHED_LAST;
        match code {
            FINISHED | FINISHED_LAST => {
                Rerun::Finished(Run::finished(stdout, time, u64::from(peak_kib) << 10))
            }
            UNSUPPORTED => Rerun::Unsupported,
            _ => Rerun::Failed,
        }
    }

    fn give_up(&mut self, error: &io::Error) -> Rerun {
        self.is_spent = true;
        if error.kind() == io::ErrorKind::TimedOut { Rerun::Overdue } else { Rerun::Lost }
    }

    /// Collects the output until the server replies.
    fn await_reply(&self, stdout: &mut Vec<u8>, patience: Duration) -> io::Result<[u32; 2]> {
        let deadline = Instant::now() + patience;
        if readable([&self.replies], HEAD_START.min(patience))? == [true] {
            return self.read_reply(stdout);
        }
        loop {
            if let Some(reply) = self.await_output(stdout, deadline)? {
                return Ok(reply);
            }
        }
    }

    /// Waits for more output, or for the reply that ends the run.
    fn await_output(
        &self,
        stdout: &mut Vec<u8>,
        deadline: Instant,
    ) -> io::Result<Option<[u32; 2]>> {
        let left =
            deadline.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?;
        let sources: [&dyn AsFd; 3] = [&self.replies, &self.output, &self.connection];
        match readable(sources, left)? {
            [_, _, true] => Err(io::Error::other("the server ended")),
            [true, ..] => self.read_reply(stdout).map(Some),
            _ => self.read_output(stdout).map(|()| None),
        }
    }

    fn read_reply(&self, stdout: &mut Vec<u8>) -> io::Result<[u32; 2]> {
        self.read_output(stdout)?;
        let mut reply = [[0; 4]; 2];
        (&self.replies).read_exact(reply.as_flattened_mut())?;
        Ok(reply.map(u32::from_ne_bytes))
    }

    /// Takes what is in the pipe.
    fn read_output(&self, stdout: &mut Vec<u8>) -> io::Result<()> {
        let mut chunk = [0; 4096];
        loop {
            let length = match (&self.output).read(&mut chunk) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(()),
                result => result?,
            };
            stdout.extend_from_slice(&chunk[..length]);
            if stdout.len() as u64 > self.request.limits.output {
                return Err(io::ErrorKind::FileTooLarge.into());
            }
            if length < chunk.len() {
                return Ok(());
            }
        }
    }
}

/// The path by which any of our user's processes can open `file` anew.
pub(crate) fn path_of(file: &dyn AsRawFd) -> io::Result<PathBuf> {
    let process = Path::new("/proc").join(fs::read_link("/proc/self")?);
    Ok(process.join(format!("fd/{}", file.as_raw_fd())))
}
