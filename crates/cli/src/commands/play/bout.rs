//! One game between a person and boyi.

use std::io::BufRead;

use boyi_engine::Choices;
use boyi_game::{Outcome, Turn};

use crate::exit;

/// The menu lists at most this many moves, unless the person types `all`.
const LISTED_MOVES: usize = 20;
/// boyi gives up after making this many moves in a row. Rules that grant extra turns could
/// otherwise let it move for ever.
const MOVES_IN_A_ROW: usize = 1000;

/// Takes the moves made so far, each as an index into its position's list of moves. Returns the
/// position that they reach, with its moves.
type LookAfter<'a> = &'a mut dyn FnMut(&[usize]) -> anyhow::Result<Choices>;

/// A move that has been made.
struct Made {
    index: usize,
    is_humans: bool,
    /// The points that the move added to the person's lead.
    gain: i128,
}

pub(super) struct Bout<'a> {
    after: LookAfter<'a>,
    human: Turn,
    made: Vec<Made>,
    now: Choices,
}

impl<'a> Bout<'a> {
    pub(super) fn new(after: LookAfter<'a>, human: Turn) -> anyhow::Result<Self> {
        Ok(Self { now: after(&[])?, after, human, made: Vec::new() })
    }

    /// Plays until the person quits, or `keyboard` ends. A finished game can still be undone.
    pub(super) fn play(mut self, keyboard: &mut dyn BufRead) -> anyhow::Result<()> {
        exit::print("Type a move's number, or: hint, undo, all, quit.\n")?;
        self.reply_and_show()?;
        loop {
            exit::print("> ")?;
            let mut line = Vec::new();
            if keyboard.read_until(b'\n', &mut line)? == 0 {
                return exit::print("\n");
            }
            match &*String::from_utf8_lossy(&line).trim().to_lowercase() {
                "" => {}
                "q" | "quit" => return Ok(()),
                "h" | "hint" => exit::print(&self.hint())?,
                "a" | "all" => exit::print(&self.menu(usize::MAX))?,
                "u" | "undo" => self.undo()?,
                typed => match typed.parse::<usize>() {
                    Ok(number) if (1..=self.now.moves.len()).contains(&number) => {
                        self.make(number - 1)?;
                        self.reply_and_show()?;
                    }
                    _ if self.now.moves.is_empty() => exit::print("Type undo or quit.\n")?,
                    _ => exit::print(&format!(
                        "Type a number from 1 to {}, or: hint, undo, all, quit.\n",
                        self.now.moves.len()
                    ))?,
                },
            }
        }
    }

    fn is_humans_turn(&self) -> bool {
        self.now.turn == self.human
    }

    /// Converts `value` from the view of the player to move to the view of the person.
    fn for_human(&self, value: i128) -> i128 {
        if self.is_humans_turn() { value } else { -value }
    }

    fn make(&mut self, index: usize) -> anyhow::Result<()> {
        let (choice, is_humans) = (&self.now.moves[index], self.is_humans_turn());
        exit::print(&format!("{} {}\n", if is_humans { "You: " } else { "boyi:" }, choice.text))?;
        self.made.push(Made { index, is_humans, gain: self.for_human(choice.gain) });
        self.look()
    }

    fn look(&mut self) -> anyhow::Result<()> {
        self.now = (self.after)(&Vec::from_iter(self.made.iter().map(|made| made.index)))?;
        Ok(())
    }

    /// Makes boyi's moves, and shows what the person then faces.
    fn reply_and_show(&mut self) -> anyhow::Result<()> {
        for _ in 0..MOVES_IN_A_ROW {
            match self.now.best {
                Some(index) if !self.is_humans_turn() => self.make(index)?,
                Some(_) => return exit::print(&self.menu(LISTED_MOVES)),
                None => return exit::print(&self.ending()),
            }
        }
        anyhow::bail!("boyi has made {MOVES_IN_A_ROW} moves in a row, and the game may never end")
    }

    fn undo(&mut self) -> anyhow::Result<()> {
        let Some(last) = self.made.iter().rposition(|made| made.is_humans) else {
            return exit::print("You have made no move.\n");
        };
        self.made.truncate(last);
        self.look()?;
        exit::print(&self.menu(LISTED_MOVES))
    }

    fn lead(&self) -> i128 {
        self.made.iter().map(|made| made.gain).sum()
    }

    fn menu(&self, most: usize) -> String {
        if self.now.moves.is_empty() {
            return self.ending();
        }
        let mut text = format!("Position: {}\n", self.now.position);
        if self.now.is_score {
            text += &format!("Your lead: {}\n", self.lead());
        }
        for (number, choice) in (1..).zip(self.now.moves.iter().take(most)) {
            text += &format!("{number:>4}. {}\n", choice.text);
        }
        if self.now.moves.len() > most {
            text += &format!("      ... to {}; `all` lists them\n", self.now.moves.len());
        }
        if !self.now.is_complete {
            text += "      There are more moves than can be offered; a best one is among these.\n";
        }
        text
    }

    fn hint(&self) -> String {
        let Some(index) = self.now.best else { return self.ending() };
        let best = &self.now.moves[index];
        let verdict = match Outcome::of_worth(best.value) {
            _ if self.now.is_score => {
                format!("Your lead can come to {}, with", self.lead() + best.value)
            }
            Outcome::Win => "You win with".to_owned(),
            Outcome::Draw => "You hold the draw with".to_owned(),
            Outcome::Loss => return "Every move loses against perfect play.\n".to_owned(),
        };
        format!("{verdict} {}. {}\n", index + 1, best.text)
    }

    fn ending(&self) -> String {
        let value = self.for_human(self.now.value);
        let result = match Outcome::of_worth(value) {
            _ if self.now.is_score => format!("Your lead comes to {}", self.lead() + value),
            Outcome::Win => "You win".to_owned(),
            Outcome::Draw => "It is a draw".to_owned(),
            Outcome::Loss => "You lose".to_owned(),
        };
        format!("The game is over. {result}.\n")
    }
}
