//! The depth-first search. It stores no moves, only the value of each solved position, and skips a
//! position's remaining moves once its value is certain. A [`Goal`] says which kind of value it
//! computes: outcomes, leads or Grundy values.

mod leads;
mod line;
mod nimbers;
mod outcomes;

use boyi_game::{Ending, Turn};

pub(crate) use self::leads::Leads;
use self::line::{Line, Waiting};
pub use self::nimbers::Nimber;
pub(crate) use self::nimbers::{Nimbers, Total};
pub(crate) use self::outcomes::Outcomes;
use crate::moves::{Attempt, Unfit};
use crate::{
    Convention, Flow, Key, Keyed, Known, Meter, Moves, Perks, Progress, Ray, SearchError, Sink,
};

/// Whether a position's value is certain after a move, whatever its other moves are.
pub(crate) type IsDecided = Result<bool, Unfit>;

/// A kind of value, with the table of the positions that are solved.
pub(crate) trait Goal {
    type Value: Copy;
    /// A summary of the moves tried so far at one position, such as the best outcome.
    type Tally: Copy;
    /// Whether the value of a sum follows from those of its parts.
    const ADDS: bool = false;

    fn get(&self, key: Key, turn: Turn) -> Option<Self::Value>;
    fn set(
        &mut self,
        key: Key,
        turn: Turn,
        value: Self::Value,
        meter: &Meter,
    ) -> Result<(), SearchError>;
    fn bytes(&self) -> usize;

    /// The tally of a position that has just been opened.
    fn begin(&mut self) -> Self::Tally;
    /// Adds to `tally` a move whose next position is worth `reply` to the player then to move.
    fn take(&mut self, tally: &mut Self::Tally, reply: Self::Value, perks: Perks) -> IsDecided;
    /// The value of a position, from its tally. Calls nest like a stack: the tally that began last
    /// is concluded first.
    fn conclude(&mut self, tally: Self::Tally, convention: Convention) -> Self::Value;
    /// Forgets the tallies that have not been concluded.
    fn abandon(&mut self) {}

    /// The value of a position at which the game is over.
    fn of_ending(ending: Ending, turn: Turn) -> Result<Self::Value, Unfit>;
    /// The value of a position with no moves.
    fn without_moves(convention: Convention) -> Self::Value;
    /// Adds `part` to a sum worth `others`. Unless `ADDS` is set, a position has only one part.
    #[inline(always)]
    fn plus(_others: Self::Value, part: Self::Value) -> Self::Value {
        part
    }

    /// As [`Sink::known`], for the positions at which `next` is to move.
    fn known(&self, next: Turn) -> Option<Known<'_>>;
    /// As [`Sink::take_summary`], for a summary other than 0.
    fn take_summary(tally: &mut Self::Tally, summary: u64);

    /// As [`Sink::skim`], for moves after which `next` is to move.
    fn skim<const PARTS: usize>(
        &mut self,
        _tally: &mut Self::Tally,
        _next: Turn,
        _moves: impl Iterator<Item = [Key; PARTS]>,
    ) -> usize {
        0
    }

    /// As [`Sink::skim_rays`].
    fn skim_rays<const PARTS: usize>(
        &mut self,
        _: &mut Self::Tally,
        _: Turn,
        _: [Ray; PARTS],
    ) -> usize {
        0
    }
}

/// Receives the moves of the position that the search is solving, and adds their values to its
/// tally.
struct Tallier<'a, G: Goal, P> {
    goal: &'a mut G,
    convention: Convention,
    tally: G::Tally,
    turn: Turn,
    /// The turn under which the opponent's positions are stored in the table.
    other_turn: Turn,
    /// The search's stack: the positions on the path from the root to the one being solved.
    line: Line<P, G::Tally>,
    /// The position that must be solved before the search goes on, and who moves there.
    unsolved: Option<(Keyed<P>, Turn)>,
    /// The points and extra turn of the move to `unsolved`. `None` if the game will hand that move
    /// over again once `unsolved` is solved.
    pending: Option<Perks>,
    unfit: Option<Unfit>,
}

impl<G: Goal, P> Tallier<'_, G, P> {
    #[inline(always)]
    fn next_turn(&self, perks: Perks) -> Turn {
        if perks.again { self.turn } else { self.other_turn }
    }

    #[inline(always)]
    fn take(&mut self, reply: G::Value, perks: Perks) -> Flow {
        match self.goal.take(&mut self.tally, reply, perks) {
            Ok(false) => Flow::Go,
            Ok(true) => Flow::Enough,
            Err(unfit) => self.give_up(unfit),
        }
    }

    #[cold]
    fn give_up(&mut self, unfit: Unfit) -> Flow {
        self.unfit = Some(unfit);
        Flow::Pause
    }
}

impl<G: Goal, P: Clone> Sink<P> for Tallier<'_, G, P> {
    #[inline(always)]
    fn to(&mut self, next: Keyed<P>, perks: Perks) -> Flow {
        match self.goal.get(next.key, self.next_turn(perks)) {
            Some(reply) => self.take(reply, perks),
            None => {
                self.take_unsolved(next, perks);
                Flow::Pause
            }
        }
    }

    #[inline(always)]
    fn take_unsolved(&mut self, next: Keyed<P>, perks: Perks) {
        (self.unsolved, self.pending) = (Some((next, self.next_turn(perks))), Some(perks));
    }

    #[inline(always)]
    fn split(&mut self, parts: &[Keyed<P>], perks: Perks) -> Flow {
        if !G::ADDS && parts.len() > 1 {
            return self.give_up(Unfit::Splits);
        }
        let (mut sum, turn) = (G::without_moves(self.convention), self.next_turn(perks));
        for part in parts {
            let Some(value) = self.goal.get(part.key, turn) else {
                (self.unsolved, self.pending) = (Some((part.clone(), turn)), None);
                return Flow::Repeat;
            };
            sum = G::plus(sum, value);
        }
        self.take(sum, perks)
    }

    #[inline]
    fn end(&mut self, ending: Ending, gain: i128) -> Flow {
        // The value of an ending is already from the mover's side. Pass `again: true` so that
        // `take` does not reverse it.
        match G::of_ending(ending, self.turn) {
            Ok(value) => self.take(value, Perks { gain, again: true }),
            Err(unfit) => self.give_up(unfit),
        }
    }

    #[inline(always)]
    fn skim<const PARTS: usize>(&mut self, moves: impl Iterator<Item = [Key; PARTS]>) -> usize {
        if PARTS > 1 && !G::ADDS {
            return 0;
        }
        self.goal.skim(&mut self.tally, self.other_turn, moves)
    }

    #[inline(always)]
    fn skim_rays<const PARTS: usize>(&mut self, rays: [Ray; PARTS]) -> usize {
        if PARTS > 1 && !G::ADDS {
            return 0;
        }
        self.goal.skim_rays(&mut self.tally, self.other_turn, rays)
    }

    #[inline(always)]
    fn known(&self) -> Option<Known<'_>> {
        self.goal.known(self.other_turn)
    }

    #[inline(always)]
    fn take_summary(&mut self, summary: u64) {
        if summary != 0 {
            G::take_summary(&mut self.tally, summary);
        }
    }

    fn bytes(&self) -> usize {
        self.goal.bytes() + self.line.bytes()
    }
}

/// The value of `root`. The table holds only finished values, so it is still right after an error.
#[inline]
pub(crate) fn solve<G: Goal, M: Moves>(
    goal: &mut G,
    moves: &mut M,
    root: &Keyed<M::Position>,
    turn: Turn,
    meter: &mut Meter,
) -> Attempt<G::Value, M> {
    let convention = moves.convention();
    // A game has Grundy values only if the turn makes no difference, so their table ignores it.
    let convention = Convention { has_turns: convention.has_turns && !G::ADDS, ..convention };
    let turn = convention.filed(turn);
    if let Some(value) = goal.get(root.key, turn) {
        return Ok(Ok(value));
    }
    goal.abandon();
    let result = search(goal, moves, convention, (root.clone(), turn), meter)?;
    if result.is_err() {
        moves.close_all();
    }
    Ok(result)
}

fn search<G: Goal, M: Moves>(
    goal: &mut G,
    moves: &mut M,
    convention: Convention,
    root: (Keyed<M::Position>, Turn),
    meter: &mut Meter,
) -> Attempt<G::Value, M> {
    let (mut at, turn) = root;
    let mut trial = Tallier {
        tally: goal.begin(),
        goal,
        convention,
        turn,
        other_turn: turn,
        line: Line::default(),
        unsolved: None,
        pending: None,
        unfit: None,
    };
    loop {
        if trial.line.is_due() {
            if trial.line.closes_cycle(at.key, trial.turn) {
                return Ok(Err(Unfit::Cycle));
            }
            if trial.line.is_full() {
                trial.line.postpone(moves);
                trial.goal.abandon();
            }
        }
        moves.open(&at, trial.turn)?;
        trial.line.heap_bytes += moves.heap_bytes(&at.position);
        trial.tally = trial.goal.begin();
        let (mut tried, mut flow) = (0, Flow::Go);
        // Solve this position, then its ancestors on the stack, until one has a move to an unsolved
        // position.
        (at, trial.turn) = loop {
            trial.other_turn = convention.filed(trial.turn.other());
            let progress = match flow {
                Flow::Go => moves.resume(&at, trial.turn, &mut tried, &mut trial, meter)?,
                _ => moves.finish(meter)?,
            };
            if let Some(unfit) = trial.unfit {
                return Ok(Err(unfit));
            }
            let value = match progress {
                Progress::Paused => {
                    let Tallier { turn, tally, pending, .. } = trial;
                    trial.line.push(Waiting { at, turn, tried, tally, pending });
                    break trial.unsolved.take().expect("the sink pauses only for such a position");
                }
                Progress::Done => trial.goal.conclude(trial.tally, convention),
                Progress::Over(ending) => match G::of_ending(ending, trial.turn) {
                    Ok(value) => value,
                    Err(unfit) => return Ok(Err(unfit)),
                },
            };
            trial.goal.set(at.key, trial.turn, value, meter)?;
            moves.close();
            trial.line.heap_bytes -= moves.heap_bytes(&at.position);
            let Some(parent) = trial.line.pop() else {
                match trial.line.take_postponed(moves) {
                    Some(postponed) => break postponed,
                    None => return Ok(Ok(value)),
                }
            };
            (at, tried, trial.turn, trial.tally) =
                (parent.at, parent.tried, parent.turn, parent.tally);
            flow = parent.pending.map_or(Flow::Go, |perks| trial.take(value, perks));
        };
    }
}
