//! What a supervisor keeps from run to run.

use std::io::{self, BufReader, BufWriter};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::Arc;

use libc::{SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM};
use rustix::process::{Resource, getrlimit, setrlimit};

use crate::system;

const CHUNK: usize = 64 << 10;

pub(super) struct Supervisor {
    pub(super) requests: BufReader<UnixStream>,
    pub(super) replies: BufWriter<UnixStream>,
    /// Becomes readable when a child ends.
    pub(super) child_ended: UnixStream,
    pub(super) scratch: PathBuf,
    pub(super) chunk: Vec<u8>,
}

impl Supervisor {
    pub(super) fn new(scratch: PathBuf) -> io::Result<Self> {
        let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        // Fails unless a runner started this process.
        socket.local_addr()?;
        // The supervisor must survive these signals. Give each a harmless handler and do not ignore
        // it, because a signal that is ignored here would be ignored in the programs too.
        for signal in [SIGHUP, SIGINT, SIGPIPE, SIGTERM] {
            signal_hook::flag::register(signal, Arc::default())?;
        }
        let (child_ended, notifier) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(SIGCHLD, notifier)?;
        system::adopt_orphans();
        // Turn off core dumps. The limit is 1 and not 0, since at 0 Linux still pipes a dump to a
        // crash reporter.
        set_soft_limit(Resource::Core, 1);
        Ok(Self {
            requests: BufReader::with_capacity(CHUNK, socket.try_clone()?),
            replies: BufWriter::with_capacity(CHUNK, socket),
            child_ended,
            scratch,
            chunk: vec![0; CHUNK],
        })
    }
}

/// Sets the soft limit to `wanted`, or to the hard limit if that is lower. Errors are ignored.
pub(super) fn set_soft_limit(resource: Resource, wanted: u64) {
    let mut limit = getrlimit(resource);
    let allowed = Some(limit.maximum.map_or(wanted, |maximum| maximum.min(wanted)));
    if limit.current != allowed {
        limit.current = allowed;
        let _ = setrlimit(resource, limit);
    }
}
