//! The drivers. Each chooses a subject, oracles and lanes, and leaves running the trials to the
//! rest of the engine.

pub(crate) mod case_tester;
pub(crate) mod hack;
mod lineups;
pub(crate) mod options;
pub(crate) mod samples;
pub(crate) mod suite;
pub(crate) mod survey;
pub(crate) mod verify;
pub(crate) mod vetting;
