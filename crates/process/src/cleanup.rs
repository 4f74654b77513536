//! Knows every supervisor and temporary folder, so that a signal leaves none behind.

use std::collections::{BTreeMap, BTreeSet};
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::process::Child;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{io, mem, process, ptr, thread};

use libc::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::remove_all;

/// Supervisors and folders are created and removed only while this is locked. So whoever holds the
/// lock sees all of them.
pub(crate) struct Registry {
    /// By process id.
    pub(crate) supervisors: BTreeMap<u32, (Child, Arc<UnixStream>)>,
    pub(crate) folders: BTreeSet<PathBuf>,
}

pub(crate) fn registry() -> MutexGuard<'static, Registry> {
    static REGISTRY: Mutex<Registry> =
        Mutex::new(Registry { supervisors: BTreeMap::new(), folders: BTreeSet::new() });
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes SIGINT, SIGTERM and SIGHUP kill every running program and compiler, remove their folders,
/// and then end this process as the signal would have. Call it once, at start-up.
///
/// No run returns a verdict or an error because of that clean-up. SIGHUP stays ignored under
/// `nohup`.
pub fn clean_up_on_signals() -> io::Result<()> {
    let hang_up = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
    thread::Builder::new().name("signals".into()).spawn(move || {
        if let Some(signal) = signals.forever().next() {
            clean_up_and_die(signal);
        }
    })?;
    Ok(())
}

fn clean_up_and_die(signal: i32) -> ! {
    // The lock is never released. A thread whose supervisor is stopped below then blocks on it, and
    // cannot report that as an error.
    let mut registry = registry();
    for (_, socket) in registry.supervisors.values() {
        let _ = socket.shutdown(Shutdown::Both);
    }
    for (supervisor, _) in registry.supervisors.values_mut() {
        let _ = supervisor.wait();
    }
    for path in &registry.folders {
        let _ = remove_all(path);
    }
    let _ = signal_hook::low_level::emulate_default_handler(signal);
    process::exit(128 + signal)
}

#[allow(unsafe_code)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    // Neither std nor signal-hook can read a signal's disposition.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
