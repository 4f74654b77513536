//! A module per subcommand.

mod explain;
mod generate;
mod guess;
mod hack;
mod heaps;
mod list;
mod new;
mod play;
mod prove;
mod solve;
mod table;
mod verify;

use clap::Subcommand;

use crate::exit::Status;

#[derive(Subcommand)]
pub(crate) enum Command {
    List(list::List),
    Solve(solve::Solve),
    Table(table::Tabulate),
    Verify(verify::Verify),
    Explain(explain::Explain),
    Play(play::Play),
    Hack(hack::Hack),
    Gen(generate::Generate),
    New(new::New),
    Heaps(heaps::Heaps),
    Guess(guess::Guess),
    Prove(prove::Prove),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<Status> {
        match self {
            Self::List(command) => command.run(),
            Self::Solve(command) => command.run(),
            Self::Table(command) => command.run(),
            Self::Verify(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Play(command) => command.run(),
            Self::Hack(command) => command.run(),
            Self::Gen(command) => command.run(),
            Self::New(command) => command.run(),
            Self::Heaps(command) => command.run(),
            Self::Guess(command) => command.run(),
            Self::Prove(command) => command.run(),
        }
    }
}
