//! The drivers. Each chooses a subject, judges and a plan, and holds no loop of trials of its own.

pub(crate) mod checker;
pub(crate) mod hack;
pub(crate) mod options;
pub(crate) mod samples;
pub(crate) mod suite;
pub(crate) mod verify;
mod vetting;
