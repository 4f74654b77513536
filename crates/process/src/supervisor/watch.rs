//! One run, from start to end: forwards the output and enforces the limits.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use super::process_tree::ProcessTree;
use super::state::Supervisor;
use crate::Limits;
use crate::idleness::{SAMPLE_EVERY, WallClock};
use crate::protocol::{self, FINAL_READS, Measured, Mode, Request, StopReason, readable};

/// How long to wait for the program to end before reading its output. A short run then wakes the
/// supervisor once, not at every write.
const HEAD_START: Duration = Duration::from_millis(2);
/// How much of the end of standard error is kept. It must reach back to the first line of a crash
/// message, which says whether memory ran out.
const STDERR_KEPT: usize = 32 << 10;

pub(super) struct Streams {
    pub(super) input: File,
    /// In a dialogue, output goes straight to the runner.
    pub(super) output: Option<PipeWriter>,
}

pub(super) fn run(
    supervisor: &mut Supervisor,
    request: &Request,
    Streams { mut input, output }: Streams,
) -> io::Result<Measured> {
    let launch = &request.launch;
    let (stdout, stdout_writer) = io::pipe()?;
    let (stderr, stderr_writer) = io::pipe()?;
    // The writing ends stay open here until the run is over, so the pipes never report a hang-up. A
    // run ends when its process does, not when it closes its output.
    let errors = if launch.stderr_to_stdout { &stdout_writer } else { &stderr_writer };
    let streams =
        [input.as_fd(), output.as_ref().unwrap_or(&stdout_writer).as_fd(), errors.as_fd()];
    let folder = launch.folder.as_deref().unwrap_or(supervisor.scratch.as_os_str());
    let mut watch = Watch {
        processes: ProcessTree::spawn(launch, folder, streams)?,
        supervisor,
        request,
        stdout,
        stderr,
        stderr_tail: Vec::new(),
        output_left: request.limits.output,
        usage: Measured::default(),
        last_sample: Instant::now(),
        clock: WallClock::new(request.limits.cpu_time),
    };
    watch.follow()?;
    let usage = watch.finish()?;
    let left_input_unread = input.stream_position().is_ok_and(|position| position == 0)
        && input.metadata().is_ok_and(|file| file.len() > 0);
    Ok(Measured { left_input_unread, ..usage })
}

struct Watch<'a> {
    processes: ProcessTree,
    supervisor: &'a mut Supervisor,
    request: &'a Request,
    stdout: PipeReader,
    stderr: PipeReader,
    stderr_tail: Vec<u8>,
    output_left: u64,
    usage: Measured,
    last_sample: Instant,
    clock: WallClock,
}

impl Watch<'_> {
    /// Returns when the program has ended or has to be stopped.
    fn follow(&mut self) -> io::Result<()> {
        readable([&self.supervisor.child_ended], HEAD_START)?;
        while self.usage.stop.is_none() && self.processes.wait_status.is_none() {
            let Supervisor { requests, child_ended, .. } = &*self.supervisor;
            let [stdout, stderr, child_ended, runner_spoke] = readable(
                [&self.stdout, &self.stderr, child_ended, requests.get_ref()],
                SAMPLE_EVERY.saturating_sub(self.last_sample.elapsed()),
            )?;
            // Any message from the runner, or the closing of its socket, cancels the run.
            if runner_spoke || !requests.buffer().is_empty() {
                self.stop(StopReason::Cancelled);
            }
            self.read_streams(stdout, stderr)?;
            if child_ended {
                let _ = self.supervisor.child_ended.read(&mut [0; 64])?;
                self.processes.reap();
            } else if self.last_sample.elapsed() >= SAMPLE_EVERY {
                // Look for ended children even without a SIGCHLD. It never arrives if the process
                // that started the supervisor had that signal blocked.
                self.processes.reap();
            }
            if self.processes.wait_status.is_none() && self.last_sample.elapsed() >= SAMPLE_EVERY {
                self.check_limits();
            }
        }
        Ok(())
    }

    fn finish(mut self) -> io::Result<Measured> {
        self.processes.kill()?;
        for _ in 0..FINAL_READS {
            match readable([&self.stdout, &self.stderr], Duration::ZERO)? {
                [false, false] => break,
                [stdout, stderr] => self.read_streams(stdout, stderr)?,
            }
        }
        self.check_output_file();
        protocol::write_frame(&mut self.supervisor.replies, protocol::STDERR, &self.stderr_tail)?;
        Ok(Measured {
            wait_status: self.processes.wait_status.unwrap_or(libc::SIGKILL),
            cpu_time: self.usage.cpu_time.max(self.processes.cpu_time),
            peak_memory: self.usage.peak_memory.max(self.processes.peak_memory),
            ..self.usage
        })
    }

    fn read_streams(&mut self, stdout: bool, stderr: bool) -> io::Result<()> {
        let Supervisor { chunk, replies, .. } = &mut *self.supervisor;
        if stderr {
            let length = self.stderr.read(chunk)?;
            self.stderr_tail.extend_from_slice(&chunk[..length]);
            if self.stderr_tail.len() > 2 * STDERR_KEPT {
                self.stderr_tail.drain(..self.stderr_tail.len() - STDERR_KEPT);
            }
        }
        if stdout {
            let length = self.stdout.read(chunk)? as u64;
            let allowed = length.min(self.output_left);
            self.output_left -= allowed;
            protocol::write_frame(replies, protocol::STDOUT, &chunk[..allowed as usize])?;
            if allowed < length {
                self.stop(StopReason::Output);
            }
        }
        Ok(())
    }

    fn check_limits(&mut self) {
        let Limits { cpu_time, memory, .. } = self.request.limits;
        let sample = self.processes.sample(memory);
        let is_overdue = self.clock.advance(self.last_sample.elapsed(), sample.runnable);
        self.last_sample = Instant::now();
        self.usage.cpu_time = self.usage.cpu_time.max(sample.cpu_time);
        self.usage.peak_memory = self.usage.peak_memory.max(sample.memory);
        self.check_output_file();
        if sample.memory > memory {
            self.stop(StopReason::Memory);
        } else if sample.cpu_time > cpu_time {
            self.stop(StopReason::Cpu);
        } else if is_overdue && self.request.mode == Mode::Batch {
            self.stop(StopReason::Wall);
        }
    }

    fn check_output_file(&mut self) {
        let length = self.request.launch.files.output_length(&self.supervisor.scratch);
        if length > Some(self.request.limits.output) {
            self.stop(StopReason::Output);
        }
    }

    /// Records why the run must stop. Only the first reason is kept.
    fn stop(&mut self, reason: StopReason) {
        self.usage.stop.get_or_insert(reason);
    }
}
