//! What a runner and its supervisor say to each other: frames of a tag, a length and bytes.
//!
//! The runner sends `REQUEST` and `INPUT`, and perhaps `CANCEL`. The supervisor answers with any
//! number of `STDOUT` and `STDERR`, then `REPORT` or `FAILURE`. For a dialogue, it first hands over
//! the runner's ends of the program's pipes.

use std::io::{self, BufReader, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};
use serde::{Deserialize, Serialize};

use crate::{Launch, Limits, system};

pub(crate) const REQUEST: u8 = b'q';
pub(crate) const INPUT: u8 = b'i';
pub(crate) const CANCEL: u8 = b'c';
pub(crate) const STDOUT: u8 = b'o';
pub(crate) const STDERR: u8 = b'e';
pub(crate) const REPORT: u8 = b'r';
pub(crate) const FAILURE: u8 = b'f';

/// The most reads of a pipe after its program has ended. This is enough to empty a full pipe, and
/// keeps the reading from going on for ever if a child of the program survives and keeps writing.
pub(crate) const FINAL_READS: usize = 64;

/// A copy of this executable that starts with this environment variable set becomes a supervisor.
/// The value is the temporary folder that the supervisor owns.
pub(crate) const SUPERVISOR_VARIABLE: &str = "BOYI_INTERNAL_SUPERVISOR";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) launch: Launch,
    pub(crate) limits: Limits,
    pub(crate) mode: Mode,
}

/// Where a program's standard input and output lead.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Mode {
    /// Through the supervisor, which gets the whole input first.
    Batch,
    /// Over pipes to the runner, which also keeps the wall clock.
    Dialogue,
    /// To these files of the runner, for a server of warm reruns. Only memory is limited, since the
    /// server's time adds up over many runs.
    Server { input: PathBuf, output: PathBuf },
}

/// Why the supervisor cut a run short.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum StopReason {
    Cancelled,
    Cpu,
    Wall,
    /// In a dialogue, both sides were waiting for the other.
    Input,
    Memory,
    Output,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Measured {
    pub(crate) stop: Option<StopReason>,
    pub(crate) wait_status: i32,
    pub(crate) cpu_time: Duration,
    pub(crate) peak_memory: u64,
    /// Whether the program was given input but never read from standard input.
    pub(crate) left_input_unread: bool,
}

pub(crate) fn write_frame(to: &mut impl Write, tag: u8, body: &[u8]) -> io::Result<()> {
    let mut header = [tag; 9];
    header[1..].copy_from_slice(&(body.len() as u64).to_le_bytes());
    to.write_all(&header)?;
    to.write_all(body)
}

/// Reads a frame's tag and the length of its body.
pub(crate) fn read_header(from: &mut BufReader<UnixStream>) -> io::Result<(u8, u64)> {
    if from.buffer().is_empty() {
        // Wait in `poll`. Linux wakes a thread that is blocked in `read` whenever the other side
        // reads, which wastes time.
        retry_on_intr(|| poll(&mut [PollFd::new(from.get_ref(), PollFlags::IN)], None))?;
    }
    let mut header = [0; 9];
    from.read_exact(&mut header)?;
    let [tag, length @ ..] = header;
    Ok((tag, u64::from_le_bytes(length)))
}

pub(crate) fn append_body(from: &mut impl Read, length: u64, to: &mut Vec<u8>) -> io::Result<()> {
    if from.take(length).read_to_end(to)? as u64 == length {
        Ok(())
    } else {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}

/// Hands the ends of a dialogue's pipes to the other process.
pub(crate) fn send_pipes(to: &UnixStream, pipes: [BorrowedFd; 2]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut rights = SendAncillaryBuffer::new(&mut space);
    rights.push(SendAncillaryMessage::ScmRights(&pipes));
    retry_on_intr(|| sendmsg(to, &[IoSlice::new(&[0])], &mut rights, SendFlags::empty()))?;
    Ok(())
}

pub(crate) fn receive_pipes(from: &UnixStream) -> io::Result<[OwnedFd; 2]> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
    let mut rights = RecvAncillaryBuffer::new(&mut space);
    let mut byte = [0];
    let mut message = [IoSliceMut::new(&mut byte)];
    retry_on_intr(|| recvmsg(from, &mut message, &mut rights, system::RECEIVE_FLAGS))?;
    let pipes: Vec<_> = match rights.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(pipes)) => pipes.collect(),
        _ => Vec::new(),
    };
    // Keep our other children from inheriting the pipes. If one held the input pipe open, the
    // program would never see the end of its input.
    for pipe in &pipes {
        fcntl_setfd(pipe, FdFlags::CLOEXEC)?;
    }
    pipes.try_into().map_err(|_| io::Error::other("the supervising process sent no pipes"))
}

/// Waits until one of `sources` can be read without blocking, and says which can.
pub(crate) fn readable<const N: usize>(
    sources: [&dyn AsFd; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let mut polled = sources.map(|source| PollFd::from_borrowed_fd(source.as_fd(), PollFlags::IN));
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    retry_on_intr(|| poll(&mut polled, Some(&timeout)))?;
    Ok(polled.map(|source| !source.revents().is_empty()))
}
