//! Stopping runs from another thread.

use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::protocol::{CANCEL, write_frame};

/// A token that stops the runs of every runner that was made from it with
/// [`Runner::cancelled_by`](crate::Runner::cancelled_by).
///
/// Clones share their state. Once cancelled it stays so.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<Mutex<CancelState>>);

#[derive(Debug, Default)]
struct CancelState {
    cancelled: bool,
    in_flight: Vec<Arc<UnixStream>>,
}

impl Cancel {
    /// A token that is not yet cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Kills the programs that are running under this token, and refuses later ones.
    pub fn cancel(&self) {
        let mut state = self.state();
        state.cancelled = true;
        for socket in state.in_flight.drain(..) {
            send_cancel(&socket);
        }
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.state().cancelled
    }

    /// Calls `wait`. A cancellation is sent to `socket` only during that call, so it cannot stop a
    /// later run.
    pub(crate) fn covering<T>(&self, socket: &Arc<UnixStream>, wait: impl FnOnce() -> T) -> T {
        match &mut *self.state() {
            CancelState { cancelled: true, .. } => send_cancel(socket),
            CancelState { in_flight, .. } => in_flight.push(Arc::clone(socket)),
        }
        let result = wait();
        self.state().in_flight.retain(|other| !Arc::ptr_eq(other, socket));
        result
    }

    fn state(&self) -> MutexGuard<'_, CancelState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn send_cancel(mut socket: &UnixStream) {
    // If the supervisor is gone, the thread that waits for it finds out.
    let _ = write_frame(&mut socket, CANCEL, &[]);
}
