//! A dialogue with a running program, over pipes.
//!
//! The supervisor starts the program and limits its CPU time and memory, as in any run. The text
//! passes directly between the caller and the program. The wall clock is kept here and not in the
//! supervisor, because it must stand still while the program is waiting for the caller.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::connection::Connection;
use crate::idleness::{Activity, SAMPLE_EVERY, WallClock};
use crate::protocol::{FINAL_READS, Mode, Request, StopReason};
use crate::words::WordStream;
use crate::{Launch, Limits, Run, RunEnd, RunError, Runner};

/// How much output is taken from the pipe at once: all that it holds.
const CHUNK: usize = 64 << 10;

/// A running program that is sent lines and answers in words. Dropping it kills the program.
///
/// ```
/// use boyi_process::{RunEnd, Launch, Limits, Runner};
///
/// let mut runner = Runner::new();
/// let mut dialogue = runner.converse(&Launch::new("cat"), &Limits::default())?;
/// dialogue.send("take 3");
/// assert_eq!(dialogue.word()?.as_deref(), Some("take"));
/// let run = dialogue.finish()?;
/// assert_eq!((run.ending, run.stdout.trim_ascii()), (RunEnd::Finished, &b"3"[..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Conversation<'a> {
    runner: &'a mut Runner,
    /// Goes back to the runner when the program has ended.
    connection: Option<Connection>,
    request: Request,
    /// `None` once the program's input has been closed.
    input: Option<File>,
    /// The inode of the input pipe, to distinguish it from other pipes that the program may read.
    input_inode: u64,
    /// Lines for which the pipe has had no room yet.
    unsent: VecDeque<u8>,
    output: Option<File>,
    chunk: Vec<u8>,
    words: WordStream,
    clock: WallClock,
    waited_since_sample: Duration,
    run: Option<Run>,
}

impl Runner {
    /// Starts `launch` for a dialogue. The limits hold for the whole of it, and time in which the
    /// caller is not waiting for a word does not count.
    pub fn converse(
        &mut self,
        launch: &Launch,
        limits: &Limits,
    ) -> Result<Conversation<'_>, RunError> {
        let request = Request { launch: launch.clone(), limits: *limits, mode: Mode::Dialogue };
        let mut connection = self.take_connection()?;
        let [input, output] = connection.start_dialogue(&request)?.map(File::from);
        for pipe in [&input, &output] {
            rustix::io::ioctl_fionbio(pipe, true).map_err(io::Error::from)?;
        }
        Ok(Conversation {
            runner: self,
            connection: Some(connection),
            input_inode: input.metadata()?.ino(),
            input: Some(input),
            unsent: VecDeque::new(),
            output: Some(output),
            chunk: vec![0; CHUNK],
            words: WordStream::default(),
            clock: WallClock::new(limits.cpu_time),
            waited_since_sample: Duration::ZERO,
            run: None,
            request,
        })
    }
}

impl Conversation<'_> {
    /// Sends `line`, with a line break unless it ends in one. It never waits: the line leaves when
    /// a word is next awaited, and what a program does not read is lost.
    pub fn send(&mut self, line: &str) {
        self.unsent.extend(line.as_bytes());
        if !line.ends_with('\n') {
            self.unsent.push_back(b'\n');
        }
    }

    /// The next word that the program prints, with invalid UTF-8 replaced. `None` if the program
    /// has ended or passed a limit, and [`finish`](Self::finish) then says which.
    pub fn word(&mut self) -> Result<Option<String>, RunError> {
        loop {
            if let Some(word) = self.words.next_whole() {
                return Ok(Some(word));
            }
            match &self.run {
                None => self.wait()?,
                // A word that a crash or a limit cut short is not what the program meant to say.
                Some(run) if run.ending != RunEnd::Finished => return Ok(None),
                Some(_) => return Ok(self.words.last()),
            }
        }
    }

    /// Closes the program's input and waits for its end. The run's `stdout` is what the program
    /// printed and was not taken as words.
    pub fn finish(mut self) -> Result<Run, RunError> {
        loop {
            if let Some(run) = self.run.take() {
                return Ok(Run { stdout: self.words.rest().to_vec(), ..run });
            }
            self.write()?;
            if self.unsent.is_empty() {
                self.input = None;
            }
            self.wait()?;
        }
    }

    /// Waits until the program ends, prints, or has room for more input. If none of these happens
    /// within `SAMPLE_EVERY`, checks whether the program is stuck.
    fn wait(&mut self) -> Result<(), RunError> {
        self.write()?;
        let start = Instant::now();
        let timeout = SAMPLE_EVERY.saturating_sub(self.waited_since_sample);
        let [has_ended, has_output, has_room] = self.poll(timeout)?;
        self.waited_since_sample += start.elapsed();
        if has_ended {
            self.end(None)
        } else if has_output {
            if self.read()? > self.request.limits.output {
                return self.end(Some(StopReason::Output));
            }
            Ok(())
        } else if has_room {
            Ok(())
        } else {
            self.stop_if_stuck()
        }
    }

    /// Stops a program that will never answer, or has been idle for too long.
    fn stop_if_stuck(&mut self) -> Result<(), RunError> {
        let activity = self.connection()?.activity(self.input_inode);
        let gap = std::mem::take(&mut self.waited_since_sample);
        // The program may have printed its answer just before `activity` looked at it. It is then
        // rightly waiting for input and not stuck, so look for new output once more.
        if self.poll(Duration::ZERO)?.contains(&true) {
            return Ok(());
        }
        let is_overdue = self.clock.advance(gap, activity == Activity::Working);
        match activity {
            Activity::OnlyReading if self.input.is_some() => self.end(Some(StopReason::Input)),
            Activity::Reading if is_overdue && self.input.is_some() => {
                self.end(Some(StopReason::Input))
            }
            _ if is_overdue => self.end(Some(StopReason::Wall)),
            _ => Ok(()),
        }
    }

    /// Whether the program has ended, whether it has printed, and whether more can be sent.
    fn poll(&self, timeout: Duration) -> io::Result<[bool; 3]> {
        let input = self.input.as_ref().filter(|_| !self.unsent.is_empty());
        let sources: [(Option<BorrowedFd>, PollFlags); 3] = [
            (Some(self.connection()?.as_fd()), PollFlags::IN),
            (self.output.as_ref().map(File::as_fd), PollFlags::IN),
            (input.map(File::as_fd), PollFlags::OUT),
        ];
        let mut polled: Vec<_> = (sources.iter())
            .filter_map(|&(source, event)| Some(PollFd::from_borrowed_fd(source?, event)))
            .collect();
        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        rustix::io::retry_on_intr(|| poll(&mut polled, Some(&timeout)))?;
        let mut ready = polled.iter().map(|source| !source.revents().is_empty());
        Ok(sources.map(|(source, _)| source.is_some() && ready.next() == Some(true)))
    }

    fn write(&mut self) -> io::Result<()> {
        while let Some(mut input) = self.input.as_ref().filter(|_| !self.unsent.is_empty()) {
            match input.write(self.unsent.as_slices().0) {
                Ok(length) => drop(self.unsent.drain(..length)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => break,
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.input = None,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Takes what the pipe holds, and gives the length of all output so far.
    fn read(&mut self) -> io::Result<u64> {
        match self.output.as_ref().map(|mut output| output.read(&mut self.chunk)) {
            None | Some(Ok(0)) => self.output = None,
            Some(Ok(length)) => self.words.add(&self.chunk[..length]),
            Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => {}
            Some(Err(error)) => return Err(error),
        }
        Ok(self.words.total())
    }

    /// Waits for the program to end and records its run. With a `reason`, stops it first.
    fn end(&mut self, reason: Option<StopReason>) -> Result<(), RunError> {
        let mut connection = self.connection.take().ok_or_else(lost)?;
        if reason.is_some() {
            connection.cancel();
        }
        let mut ended = connection.receive(&self.request)?;
        self.runner.connection = Some(connection);
        for _ in 0..FINAL_READS {
            if self.words.total() == self.read()? {
                break;
            }
        }
        if self.words.total() > self.request.limits.output {
            ended.usage.stop = Some(StopReason::Output);
        } else if matches!(ended.usage.stop, Some(StopReason::Cancelled)) {
            ended.usage.stop = reason;
        }
        self.run = Some(Run::new(&self.request.limits, &ended.usage, Vec::new(), &ended.stderr)?);
        Ok(())
    }

    fn connection(&self) -> io::Result<&Connection> {
        self.connection.as_ref().ok_or_else(lost)
    }
}

fn lost() -> io::Error {
    io::Error::other("the dialogue has already failed")
}

impl Drop for Conversation<'_> {
    fn drop(&mut self) {
        if self.connection.is_some() {
            let _ = self.end(Some(StopReason::Cancelled));
        }
    }
}
