//! Starts a child without the C library's `posix_spawn`.
//!
//! `posix_spawn` resets all 64 signal handlers in the child, which took a tenth of a hunt's time.
//! The supervisor does not need that: it has one thread, and its handlers only set a flag.
#![allow(unsafe_code)] // No safe interface starts a child without the resetting.

use std::ffi::{CStr, CString, OsStr, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr;

use rustix::io::retry_on_intr;
use rustix::process::{Pid, WaitOptions, waitpid};

use crate::Launch;

/// Room for the child's few calls, and for a signal handler. A `u128` gives the alignment.
type Stack = [u128; 4096];

struct ChildStart<'a> {
    /// The executable and its arguments, then a null.
    argv: &'a [*const c_char],
    folder: &'a CStr,
    streams: [RawFd; 3],
    has_failed: bool,
}

/// `None` if the start fails, or if `launch` sets variables or has a relative path. The caller then
/// uses `std::process::Command`, which also gives the cause of a failure.
pub(crate) fn spawn_quickly(
    launch: &Launch,
    folder: &OsStr,
    streams: [BorrowedFd; 3],
) -> Option<Pid> {
    let streams = streams.map(|stream| stream.as_raw_fd());
    if !launch.env.is_empty()
        || Path::new(&launch.executable).is_relative()
        || streams.iter().any(|&stream| stream <= libc::STDERR_FILENO)
    {
        return None;
    }
    let text = |text: &OsStr| CString::new(text.as_bytes()).ok();
    let words = [&launch.executable].into_iter().chain(&launch.args);
    let words: Vec<_> = words.map(|word| text(word)).collect::<Option<_>>()?;
    let argv: Vec<_> = words.iter().map(|word| word.as_ptr()).chain([ptr::null()]).collect();
    let mut start = ChildStart { argv: &argv, folder: &text(folder)?, streams, has_failed: false };
    let mut stack = MaybeUninit::<Stack>::uninit();
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: this process sleeps until the child has executed or ended, so the child alone uses
    // `stack` and `start`, and they outlive that use. A stack starts at its end.
    let id = unsafe {
        libc::clone(
            become_program,
            stack.as_mut_ptr().add(1).cast(),
            flags,
            (&raw mut start).cast(),
        )
    };
    let child = Pid::from_raw(id.max(0))?;
    if start.has_failed {
        let _ = retry_on_intr(|| waitpid(Some(child), WaitOptions::empty()));
        return None;
    }
    Some(child)
}

extern "C" fn become_program(start: *mut c_void) -> c_int {
    // SAFETY: `spawn_quickly` passes its start, whose strings end in nulls. These are plain system calls,
    // which take no lock and allocate nothing in the memory shared with the supervisor.
    unsafe {
        let start = &mut *start.cast::<ChildStart>();
        if libc::setpgid(0, 0) == 0
            && libc::chdir(start.folder.as_ptr()) == 0
            && (0..).zip(start.streams).all(|(standard, own)| libc::dup2(own, standard) >= 0)
        {
            libc::execv(start.argv[0], start.argv.as_ptr());
        }
        start.has_failed = true;
    }
    1
}
