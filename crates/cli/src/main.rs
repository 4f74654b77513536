//! The `boyi` command: arguments and presentation.

mod allocator;
mod commands;
mod exit;
mod files;
mod game;
mod junit;
mod options;
mod picture;
mod program;
mod progress;
mod python;
mod reports;
mod samples;
mod setup;

use std::process::ExitCode;

use clap::Parser;

const EXAMPLES: &str = "\
Examples:
  boyi verify                       hold every formula against search
  boyi hack stone-game sol.cpp      find the smallest input that breaks a program
  boyi table one-two-k n=0..30      look for the pattern
  boyi new game.py                  start a game of your own

Exit codes: 0 done or agreed, 1 counterexample, 2 bad usage or input, 3 no answer within the budget.";

/// Holds an exact search of a two-player game against a formula or a program, and shows the smallest
/// input on which they differ.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    let run = || Cli::parse().command.run();
    let mut result = run();
    // If the audit has caught the evaluator differing from Python, none of its results can be
    // trusted. From then on rules files load without it, so run the whole command again.
    if result.is_err() && boyi_rules_file::evaluator_has_differed() {
        result = run();
    }
    exit::code(result)
}
