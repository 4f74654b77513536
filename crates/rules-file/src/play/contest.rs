//! The main loop of an interactive game: it reads the program's moves, chooses the judge's replies,
//! and decides how the game ends.

use std::collections::HashSet;

use boyi_engine::{Failure, GameEnd, Played, Tactics, Utterance, cut};
use boyi_game::Turn;

use super::board::{Board, Named, fold};
use super::referee::{Referee, WordedMove};
use super::{Interruption, Recording};

const MOST_MOVES: usize = 100_000;
const SHOWN_MOVES: usize = 6;
const SHOWN_LETTERS: usize = 60;

fn quoted(words: &str) -> String {
    format!("`{}`", cut(words, SHOWN_LETTERS))
}

fn lost<T>(reason: impl Into<String>) -> Result<T, Interruption> {
    Err(Interruption::Ended(GameEnd::Failed(reason.into())))
}

struct Contest<'a, 'r, 's, 'd> {
    referee: &'a mut Referee<'r, 's>,
    tactics: &'a Tactics<'a>,
    recording: &'a mut Recording<'d>,
    board: Board,
    lines: Vec<Utterance>,
    /// The words that the program has printed so far in its current line.
    heard: Vec<String>,
    /// Whether the program has thrown away a won game. From then on the judge plays its best moves.
    has_blundered: bool,
    /// How many moves the judge could choose from, at each turn where it had several and none won.
    /// The caller uses these counts to try other choices in later games.
    widths: Vec<usize>,
    dice: Option<fastrand::Rng>,
}

/// Plays one game. `None` if the evaluator cannot finish it, so that Python must replay it.
pub(super) fn run(
    referee: &mut Referee,
    tactics: &Tactics,
    recording: &mut Recording,
) -> Result<Option<Played>, Failure> {
    let Some((parts, is_sum)) = referee.start()? else { return Ok(None) };
    let mut contest = Contest {
        referee,
        tactics,
        recording,
        board: Board::new(parts, is_sum, tactics.most_listed, tactics.ignore_case),
        lines: Vec::new(),
        heard: Vec::new(),
        has_blundered: false,
        widths: Vec::new(),
        dice: tactics.seed.map(fastrand::Rng::with_seed),
    };
    let end = match contest.play() {
        Ok(()) => GameEnd::Won,
        Err(Interruption::Ended(end)) => end,
        Err(Interruption::NeedsPython) => return Ok(None),
        Err(Interruption::Failed(failure)) => return Err(failure),
    };
    contest.end_line();
    let Contest { lines, widths, board, .. } = contest;
    Ok(Some(Played { end, lines, widths, listed: board.listed }))
}

impl Contest<'_, '_, '_, '_> {
    /// Plays the game. `Ok` means that the program won.
    fn play(&mut self) -> Result<(), Interruption> {
        let side = self.hear_side()?;
        let mut seen = HashSet::new();
        for _ in 0..MOST_MOVES {
            match self.board.result(self.referee, side)? {
                Some(1..) => {
                    if let Some(won) = &self.referee.terms().won {
                        self.say(won);
                    }
                    return Ok(());
                }
                Some(0) => return lost("The game has ended in a draw."),
                Some(_) => return lost("The program has lost."),
                None if self.board.turn == side => self.programs_move(side)?,
                // After a blunder the judge plays the quickest win, which never repeats a position.
                // So a repeat means that the judge cannot win either: the game is a draw.
                None if self.has_blundered && !seen.insert(Referee::numbers(&self.board.parts)) => {
                    return lost(
                        "The position repeats and boyi can hold it, so the game is a draw.",
                    );
                }
                None => self.judges_move()?,
            }
        }
        lost("The game is not over after 100,000 moves.")
    }

    fn say(&mut self, line: &str) {
        self.recording.send(line);
        self.lines.push(Utterance::new(false, line.to_owned()));
    }

    /// Reads the program's next word, and returns its whole line so far.
    fn hear_word(&mut self) -> Result<String, Interruption> {
        self.heard.push(self.recording.word()?.ok_or(Interruption::Ended(GameEnd::Silent))?);
        Ok(self.heard.join(" "))
    }

    fn end_line(&mut self) {
        if !self.heard.is_empty() {
            self.lines.push(Utterance::new(true, std::mem::take(&mut self.heard).join(" ")));
        }
    }

    fn mark_blunder(&mut self, better: String) {
        self.has_blundered = true;
        if let Some(line) = self.lines.last_mut() {
            line.better = Some(better);
        }
    }

    fn hear_side(&mut self) -> Result<Turn, Interruption> {
        let terms = self.referee.terms();
        let choice = match terms.turn {
            Some(turn) => return Ok(if turn == 0 { Turn::First } else { Turn::Second }),
            None => self.hear_one_of(&terms.words)?,
        };
        self.end_line();
        if self.tactics.is_searched {
            let first_wins = self.referee.value(&self.board.parts, Turn::First)? > 0;
            if first_wins != (choice == 0) {
                self.referee.need_python()?;
                self.mark_blunder(terms.words[1 - choice].clone());
            }
        }
        Ok([Turn::First, Turn::Second][choice])
    }

    fn hear_one_of(&mut self, sides: &[String]) -> Result<usize, Interruption> {
        let ignore_case = self.tactics.ignore_case;
        let folded: Vec<_> = sides.iter().map(|side| fold(side, ignore_case) + " ").collect();
        loop {
            let said = self.hear_word()?;
            let so_far = fold(&said, ignore_case) + " ";
            if let Some(choice) = folded.iter().position(|side| *side == so_far) {
                return Ok(choice);
            }
            if !folded.iter().any(|side| side.starts_with(&so_far)) {
                let (said, first, second) = (quoted(&said), quoted(&sides[0]), quoted(&sides[1]));
                return lost(format!(
                    "The program says {said}, but must choose a side with {first} or {second}."
                ));
            }
        }
    }

    /// Reads the program's move, with the index of its part. The index is `None` if the file's
    /// own parser of moves, its `hear` function, read the move.
    fn hear_move(&mut self) -> Result<(Option<usize>, WordedMove), Interruption> {
        if self.referee.terms().hears {
            let next_word = || {
                let word = self.recording.word()?;
                self.heard.extend(word.clone());
                Ok(word)
            };
            if let Some(heard) =
                self.referee.hear(&self.board, self.tactics.ignore_case, next_word)?
            {
                return Ok((None, heard));
            }
        }
        let said = loop {
            let said = self.hear_word()?;
            match self.board.look_up(self.referee, &said)? {
                Named::Move(part, named) => return Ok((Some(part), named)),
                Named::Beginning => {}
                Named::Nothing => break quoted(&said),
            }
        };
        let legal = self.board.moves().take(SHOWN_MOVES).map(|(_, legal)| quoted(&legal.words));
        let legal = Vec::from_iter(legal).join(", ");
        let more = match self.board.count_moves().saturating_sub(SHOWN_MOVES) {
            0 => String::new(),
            others => format!(" and {others} more"),
        };
        lost(format!("No legal move begins with {said}. The legal ones are {legal}{more}."))
    }

    fn programs_move(&mut self, side: Turn) -> Result<(), Interruption> {
        let could_win = self.tactics.is_searched && !self.has_blundered;
        let before = could_win.then(|| self.board.parts.clone());
        let (part, heard) = self.hear_move()?;
        self.board.play(part, heard);
        self.end_line();
        let Some(before) = before else { return Ok(()) };
        let worth = match self.board.result(self.referee, side)? {
            Some(worth) => worth,
            None => {
                let value = self.referee.value(&self.board.parts, self.board.turn)?;
                if self.board.turn == side { value } else { -value }
            }
        };
        if worth <= 0 {
            let (_, better) = self.referee.best_move(&before, side)?;
            self.mark_blunder(better.words);
        }
        Ok(())
    }

    fn judges_move(&mut self) -> Result<(), Interruption> {
        let (part, chosen) = if self.has_blundered {
            self.referee.best_move(&self.board.parts, self.board.turn)?
        } else {
            let nth = self.choose(self.board.count_moves());
            let (part, chosen) = self.board.moves().nth(nth).expect("the game is not over");
            (part, chosen.clone())
        };
        self.say(&chosen.words);
        self.board.play(Some(part), chosen);
        Ok(())
    }

    /// Picks one of the judge's `count` moves, none of which wins. It follows `tactics.line` as far
    /// as that goes, and then picks at random, or the first move if there is no seed.
    fn choose(&mut self, count: usize) -> usize {
        if count == 1 {
            return 0;
        }
        self.widths.push(count);
        match (self.tactics.line.get(self.widths.len() - 1), &mut self.dice) {
            // The line was recorded in an earlier game. A randomised program may have reached
            // another position, with fewer moves.
            (Some(choice), _) => choice % count,
            (None, Some(dice)) => dice.u64(..count as u64) as usize,
            (None, None) => 0,
        }
    }
}
