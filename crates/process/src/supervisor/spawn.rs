//! Starts a program in a process group of its own.

use std::ffi::OsStr;
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;

use rustix::process::Pid;

use crate::{Launch, system};

/// `streams` become its standard input, output and error. The caller collects the child.
pub(super) fn spawn(launch: &Launch, folder: &OsStr, streams: [BorrowedFd; 3]) -> io::Result<Pid> {
    if let Some(child) = system::spawn_quickly(launch, folder, streams) {
        return Ok(child);
    }
    let [input, output, errors] = streams.map(|stream| stream.try_clone_to_owned());
    launch
        .command()
        .current_dir(folder)
        .process_group(0)
        .stdin(input?)
        .stdout(output?)
        .stderr(errors?)
        .spawn()
        .map(|child| Pid::from_child(&child))
}
