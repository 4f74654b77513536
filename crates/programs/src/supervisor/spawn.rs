//! Starts a program in a process group of its own.

use std::ffi::OsStr;
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::Pid;

use crate::protocol::Launch;

/// `streams` become its standard input, output and error. The caller collects the child.
pub(super) fn spawn(launch: &Launch, folder: &OsStr, streams: [BorrowedFd; 3]) -> io::Result<Pid> {
    #[cfg(target_os = "linux")]
    if let Some(child) = quick::spawn(launch, folder, streams) {
        return Ok(child);
    }
    let [input, output, errors] = streams.map(|stream| stream.try_clone_to_owned());
    Command::new(&launch.executable)
        .args(&launch.args)
        .envs(launch.env.iter().map(|(name, value)| (name, value)))
        .current_dir(folder)
        .process_group(0)
        .stdin(input?)
        .stdout(output?)
        .stderr(errors?)
        .spawn()
        .map(|child| Pid::from_child(&child))
}

/// The C library's way resets each of 64 signals in the child, which is a tenth of a hunt's time.
/// The supervisor needs none of that: it has one thread, and its handlers only leave a note.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)] // No safe interface starts a child without the resetting.
mod quick {
    use std::ffi::{CStr, CString, OsStr, c_char, c_int, c_void};
    use std::mem::MaybeUninit;
    use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
    use std::os::unix::ffi::OsStrExt;
    use std::path::Path;
    use std::ptr;

    use rustix::io::retry_on_intr;
    use rustix::process::{Pid, WaitOptions, waitpid};

    use crate::protocol::Launch;

    /// Room for the child's few calls, and for a signal handler. A `u128` gives the alignment.
    type Stack = [u128; 4096];

    struct Plan<'a> {
        /// The executable and its arguments, then a null.
        argv: &'a [*const c_char],
        folder: &'a CStr,
        streams: [RawFd; 3],
        has_failed: bool,
    }

    /// `None` if the launch is not a plain one, or fails. The usual way then says why.
    pub(super) fn spawn(launch: &Launch, folder: &OsStr, streams: [BorrowedFd; 3]) -> Option<Pid> {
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
        let mut plan = Plan { argv: &argv, folder: &text(folder)?, streams, has_failed: false };
        let mut stack = MaybeUninit::<Stack>::uninit();
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: this process sleeps until the child has executed or ended, so the child alone uses
        // `stack` and `plan`, and they outlive that use. A stack starts at its end.
        let id = unsafe {
            libc::clone(
                become_program,
                stack.as_mut_ptr().add(1).cast(),
                flags,
                (&raw mut plan).cast(),
            )
        };
        let child = Pid::from_raw(id.max(0))?;
        if plan.has_failed {
            let _ = retry_on_intr(|| waitpid(Some(child), WaitOptions::empty()));
            return None;
        }
        Some(child)
    }

    extern "C" fn become_program(plan: *mut c_void) -> c_int {
        // SAFETY: `spawn` passes its plan, whose strings end in nulls. These are plain system calls,
        // which take no lock and allocate nothing in the memory shared with the supervisor.
        unsafe {
            let plan = &mut *plan.cast::<Plan>();
            if libc::setpgid(0, 0) == 0
                && libc::chdir(plan.folder.as_ptr()) == 0
                && (0..).zip(plan.streams).all(|(standard, own)| libc::dup2(own, standard) >= 0)
            {
                libc::execv(plan.argv[0], plan.argv.as_ptr());
            }
            plan.has_failed = true;
        }
        1
    }
}
