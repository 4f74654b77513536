//! The `boyi` command, run as a user would: a module per subcommand.

mod automata;
mod checkers;
mod constants;
mod dialects;
mod docs;
mod explain;
mod fixture;
mod generate;
mod guess;
mod hack;
mod heaps;
mod interactive;
mod list;
mod misbehaviour;
mod prove;
mod reading;
mod rules_fields;
mod rules_files;
mod rules_hunts;
mod rules_meaning;
mod samples;
mod solve;
mod table;
mod verify;
mod warm;
mod wider;
