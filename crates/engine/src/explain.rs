//! Who wins and how: the best first moves, and a line of best play.

mod choices;

use std::fmt::{self, Display, Formatter};

use boyi_game::{Outcome, Turn};
use boyi_search::Perks;

pub use self::choices::{Choice, Choices};
use crate::failure::Failure;
use crate::verdict::Evidence;
use crate::wording::counted;

/// The most first moves that are listed.
const SHOWN_MOVES: usize = 10;
/// The most moves of best play that are shown: in a full explanation, and in a brief one.
const FULL_LINE: usize = 24;
const BRIEF_LINE: usize = 4;

/// A move, and what it is worth to the mover.
#[derive(Clone, Debug)]
pub struct Rated<Move, Position> {
    choice: Move,
    next: Option<Position>,
    value: i128,
    length: Option<u32>,
    perks: Perks,
}

impl<Move, Position> Rated<Move, Position> {
    /// `next` is `None` if the move ends the game. `value` is 1, 0 or -1 for a win, a draw or a
    /// loss, or the lead in a score game. `length` counts the moves of best play, this one
    /// included, where that is known.
    pub fn new(choice: Move, next: Option<Position>, value: i128, length: Option<u32>) -> Self {
        Self { choice, next, value, length, perks: Perks::default() }
    }

    /// Adds `perks`: the points that the move gives, and whether the mover moves again. The move's
    /// `value` must include those points already.
    pub fn with(self, perks: Perks) -> Self {
        Self { perks, ..self }
    }

    /// A sort key that puts the best move first. A greater value is better. Among equal values, the
    /// quickest win or the slowest loss is best.
    fn rank(&self) -> (i128, i128) {
        let length = if self.next.is_none() { 1 } else { self.length.unwrap_or(u32::MAX) };
        (-self.value, i128::from(length) * self.value.signum())
    }
}

/// The rated moves of a position, and whether they are all that it has.
pub type Options<G> = (Vec<Rated<<G as Guide>::Move, <G as Guide>::Position>>, bool);

/// A solved game that can be put into words.
pub trait Guide: Sized {
    /// A position, as the players see it.
    type Position: Clone + PartialEq;
    /// A move.
    type Move: Clone;

    /// The moves of `position`. A best one must be among them. `last` is the move that led here.
    fn options(
        &mut self,
        position: &Self::Position,
        last: Option<&Self::Move>,
    ) -> Result<Options<Self>, Failure>;

    /// A move and what it leaves, in the game's own terms.
    fn describe(
        &mut self,
        position: &Self::Position,
        choice: &Self::Move,
    ) -> Result<String, Failure>;

    /// A position in the game's own terms.
    fn show(&mut self, position: &Self::Position) -> Result<String, Failure>;
}

/// How a line of play ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnd {
    /// The last move ends the game.
    Decided,
    /// The player to move has no move.
    NoMove,
    /// The position is the one after this many moves, so play goes round for ever.
    Repeats(usize),
    /// Play goes on, but the rest is not shown.
    Cut,
}

/// Who wins a case, and how.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The outcome for the first player.
    pub outcome: Outcome,
    /// The first player's lead, in a score game.
    pub score: Option<i128>,
    /// How the positions were valued.
    pub evidence: Evidence,
    /// The length of best play, where it is known.
    pub length: Option<u32>,
    /// The first few of the moves that win, hold the draw, or reach the score. It is empty if the
    /// first player loses.
    pub best_moves: Vec<String>,
    /// How many such moves there are, if every move was tried.
    pub best_move_count: Option<usize>,
    /// A line of best play, the first player's move first.
    pub line: Vec<String>,
    /// Who is to move before each move of the line, and after the last.
    pub turns: Vec<Turn>,
    /// How `line` ends.
    pub end: LineEnd,
}

impl Explanation {
    /// Explains `start`, whose outcome for the first player is known, as is the lead in a score game.
    pub fn of<G: Guide>(
        guide: &mut G,
        start: &G::Position,
        outcome: Outcome,
        score: Option<i128>,
        evidence: Evidence,
    ) -> Result<Self, Failure> {
        let (mut options, mut complete) = guide.options(start, None)?;
        let value = score.unwrap_or(outcome.worth());
        let is_best =
            |option: &&Rated<_, _>| option.value == value && (value >= 0 || score.is_some());
        let best = options.iter().filter(is_best);
        let best_move_count = complete.then(|| best.clone().count());
        let best_moves = best.take(SHOWN_MOVES).map(|option| guide.describe(start, &option.choice));
        let best_moves = best_moves.collect::<Result<_, _>>()?;

        let (mut seen, mut line, mut length) = (vec![start.clone()], Vec::new(), None);
        let mut turns = vec![Turn::First];
        let end = loop {
            let mover = turns[line.len()];
            // Only the same position with the same player to move closes a cycle.
            let earlier = |option: &Rated<_, _>| {
                let turn = option.perks.next(mover);
                (0..seen.len())
                    .find(|&at| turns[at] == turn && Some(&seen[at]) == option.next.as_ref())
            };
            // Among drawing moves, one that closes a cycle keeps the line short.
            let rank = |option: &Rated<_, _>| {
                let repeats = option.value == 0 && earlier(option).is_some();
                let stays = option.value == 0 && option.next.as_ref() == seen.last();
                (option.rank(), !repeats, !stays)
            };
            let Some(chosen) = options.into_iter().min_by_key(rank) else {
                break if complete { LineEnd::NoMove } else { LineEnd::Cut };
            };
            if line.len() == FULL_LINE {
                break LineEnd::Cut;
            }
            if line.is_empty() && outcome != Outcome::Draw && complete {
                length = chosen.length;
            }
            line.push(guide.describe(&seen[line.len()], &chosen.choice)?);
            let repeated = earlier(&chosen).filter(|_| chosen.value == 0);
            turns.push(chosen.perks.next(mover));
            if let Some(at) = repeated {
                break LineEnd::Repeats(at);
            }
            let Some(next) = chosen.next else { break LineEnd::Decided };
            (options, complete) = guide.options(&next, Some(&chosen.choice))?;
            seen.push(next);
        };
        Ok(Self { outcome, score, evidence, length, best_moves, best_move_count, line, turns, end })
    }

    /// This explanation, adapted to a game that is over before any move.
    pub fn over_at_start(self) -> Self {
        Self { end: LineEnd::Decided, ..self }
    }

    /// This explanation cut to a few lines, for a report.
    pub fn brief(&self) -> Self {
        let mut brief = self.clone();
        brief.best_moves.clear();
        if brief.line.len() > BRIEF_LINE {
            brief.line.truncate(BRIEF_LINE);
            brief.turns.truncate(BRIEF_LINE + 1);
            brief.end = LineEnd::Cut;
        }
        brief
    }
}

fn player(turn: Turn) -> &'static str {
    ["first", "second"][turn as usize]
}

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match (self.score, self.outcome) {
            (Some(score), _) => {
                write!(f, "The first player's points less the second's come to {score}")?
            }
            (None, Outcome::Win) => write!(f, "The first player wins")?,
            (None, Outcome::Loss) => write!(f, "The second player wins")?,
            (None, Outcome::Draw) => write!(f, "The game is a draw")?,
        }
        if let (Some(length), None) = (self.length, self.score) {
            write!(f, " in {}", counted(length.into(), "move"))?;
        }
        writeln!(f, ", by {}.", self.evidence.phrase())?;
        if !self.best_moves.is_empty() {
            let kind = match self.outcome {
                _ if self.score.is_some() => "Best",
                Outcome::Draw => "Drawing",
                _ => "Winning",
            };
            writeln!(f, "{kind} moves:")?;
            self.best_moves.iter().try_for_each(|text| writeln!(f, "  {text}"))?;
            match self.best_move_count.map(|count| count - self.best_moves.len()) {
                Some(0) => {}
                Some(more) => writeln!(f, "  ... and {more} more")?,
                None => writeln!(f, "  (there may be others: not every move was tried)")?,
            }
            writeln!(f, "Best play:")?;
        }
        for (made, text) in self.line.iter().enumerate() {
            writeln!(f, "{:>3}. {:<7} {text}", made + 1, format!("{}:", player(self.turns[made])))?;
        }
        let last_turn = self.turns[self.line.len()];
        let next = player(last_turn);
        match self.end {
            LineEnd::Decided if self.line.is_empty() => {
                writeln!(f, "The game is over at the start.")
            }
            LineEnd::Decided => Ok(()),
            LineEnd::NoMove
                if self.score.is_none()
                    && self.outcome == [Outcome::Win, Outcome::Loss][last_turn as usize] =>
            {
                writeln!(f, "The {next} player has no move, and so wins.")
            }
            LineEnd::NoMove => writeln!(f, "The {next} player has no move."),
            LineEnd::Repeats(at) => {
                writeln!(f, "Moves {} to {} then repeat for ever.", at + 1, self.line.len())
            }
            LineEnd::Cut => writeln!(f, "     ... (cut short)"),
        }
    }
}
