//! Builds and runs real programs, from `corpus/running`.

mod building;
mod checkers;
mod commands;
mod dialects;
mod dialogues;
mod fixture;
mod interrupts;
mod languages;
mod misbehaviour;
mod sanitizers;
mod setup;
mod warm_faults;
mod warm_habits;
