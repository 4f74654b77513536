//! Builds and runs real programs, from `corpus/running`.

mod building;
mod checkers;
mod commands;
#[path = "../../../process/tests/running/common.rs"]
mod common;
mod dialects;
mod fixture;
mod interrupts;
mod languages;
mod probes;
mod sanitizers;
mod setup;
mod warm_faults;
mod warm_habits;
