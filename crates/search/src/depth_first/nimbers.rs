//! Grundy values, which solve a sum of games one part at a time (the Sprague-Grundy theorem).
//!
//! A move may end the whole game, not only its part. If the player to move can win that way in some
//! part, the other parts do not matter. So a move that leaves the opponent such a win is ignored
//! when the Grundy value is computed, and so is a move that loses at once.

use boyi_game::{Ending, Outcome, Turn};

use super::{Goal, IsDecided};
use crate::moves::Unfit;
use crate::table::Codes;
use crate::{Coded, Convention, Key, Known, Meter, Perks, Ray, SearchError};

/// What a position is worth as a part of a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nimber {
    /// It plays like a Nim pile of this size: its Grundy value.
    Pile(u32),
    /// The player to move can end the whole game with a win.
    InstantWin,
    /// The whole game is over here, and the player to move has lost.
    InstantLoss,
}

impl Nimber {
    /// The outcome for the player to move.
    pub fn outcome(self) -> Outcome {
        Outcome::from_win(!matches!(self, Self::Pile(0) | Self::InstantLoss))
    }
}

// Beside its Grundy value, a position has one of these states. A sum has the greatest state of its
// parts. So a finished part ends the game before anyone moves, and if several are finished, the
// player to move gets the best of their outcomes.
const IN_PLAY: u32 = Coded::IN_PLAY;
const INSTANT_WIN: u32 = 2;
/// The state of a finished game is `OVER` plus the outcome for the player to move.
const OVER: u32 = 3;
const STATE_BITS: u32 = Coded::STATE_BITS;

/// How many codes of a ray are read at a time, and the shortest ray for which that pays.
const BATCH: usize = if cfg!(test) { 3 } else { 64 };
const SHORTEST_BATCH: usize = if cfg!(test) { 2 } else { 12 };

/// The value of a sum: the xor of its parts' Grundy values, and its state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Total {
    piles: u32,
    state: u32,
}

impl Total {
    pub(crate) const EMPTY: Self = Self { piles: 0, state: IN_PLAY };

    #[inline(always)]
    fn of_code(code: u64) -> Self {
        Self { piles: code as u32 >> STATE_BITS, state: code as u32 % (1 << STATE_BITS) }
    }

    #[inline(always)]
    pub(crate) fn plus(self, other: Self) -> Self {
        Self { piles: self.piles ^ other.piles, state: self.state.max(other.state) }
    }

    /// The outcome for the player to move.
    pub(crate) fn outcome(self) -> Outcome {
        match self.state {
            IN_PLAY => Outcome::from_win(self.piles != 0),
            INSTANT_WIN => Outcome::Win,
            over => [Outcome::Loss, Outcome::Draw, Outcome::Win][(over - OVER) as usize],
        }
    }

    pub(crate) fn nimber(self) -> Result<Nimber, SearchError> {
        match (self.state, self.outcome()) {
            (IN_PLAY, _) => Ok(Nimber::Pile(self.piles)),
            (_, Outcome::Win) => Ok(Nimber::InstantWin),
            (_, Outcome::Loss) => Ok(Nimber::InstantLoss),
            (_, Outcome::Draw) => Err(SearchError::NotNormalPlay),
        }
    }
}

#[derive(Default)]
pub(crate) struct Nimbers {
    codes: Codes<32>,
    /// One slice for each position on the search's stack. Entry `g` of a slice is true if a move of
    /// that position reaches the Grundy value `g`. Values below 64 may be in `Reached::small`
    /// instead.
    marks: Vec<bool>,
}

/// The values that the moves of a position reach.
#[derive(Clone, Copy)]
pub(crate) struct Reached {
    /// A bit for each value below 64, so that most positions need no room in `Nimbers::marks`.
    small: u64,
    first_mark: usize,
    wins_at_once: bool,
}

impl Reached {
    #[inline(always)]
    fn add(&mut self, value: u32, marks: &mut Vec<bool>) {
        if value < 64 {
            self.small |= 1 << value;
            return;
        }
        self.marks_up_to(value as usize, marks)[value as usize] = true;
    }

    /// This position's slice of `marks`, grown so that `value` is an index of it.
    #[inline(always)]
    fn marks_up_to(self, value: usize, marks: &mut Vec<bool>) -> &mut [bool] {
        if self.first_mark + value >= marks.len() {
            marks.resize(self.first_mark + value + 64, false);
        }
        &mut marks[self.first_mark..]
    }

    /// Marks the Grundy value that each of `moves` reaches, and stops at the first move with a part
    /// that is unsolved or not `IN_PLAY`. Returns how many moves it marked.
    #[inline(never)]
    fn mark_solved<const PARTS: usize>(
        self,
        marks: &mut Vec<bool>,
        moves: impl Iterator<Item = [Key; PARTS]>,
        code_of: impl Fn(Key) -> u64,
    ) -> usize {
        let (mut count, mut own) = (0, &mut marks[self.first_mark..]);
        for parts in moves {
            let (mut sum, mut states) = (0, 0);
            for key in parts {
                // After this xor, the state bits are 0 exactly if the part is `IN_PLAY`.
                let code = code_of(key) as u32 ^ IN_PLAY;
                (sum, states) = (sum ^ code, states | code);
            }
            if states % (1 << STATE_BITS) != 0 {
                break;
            }
            let value = (sum >> STATE_BITS) as usize;
            if value >= own.len() {
                own = self.marks_up_to(value, marks);
            }
            own[value] = true;
            count += 1;
        }
        count
    }
}

impl Goal for Nimbers {
    type Value = Total;
    type Tally = Reached;
    const ADDS: bool = true;

    #[inline(always)]
    fn get(&self, key: Key, _: Turn) -> Option<Total> {
        Some(self.codes.get(key)).filter(|&code| code != 0).map(Total::of_code)
    }

    #[inline(always)]
    fn set(&mut self, key: Key, _: Turn, total: Total, meter: &Meter) -> Result<(), SearchError> {
        let code = u32::try_from(u64::from(total.piles) << STATE_BITS | u64::from(total.state));
        self.codes.set(key, code.map_err(|_| SearchError::OutOfMemory)?.into(), meter)
    }

    fn bytes(&self) -> usize {
        self.codes.bytes() + self.marks.len()
    }

    #[inline(always)]
    fn begin(&mut self) -> Reached {
        Reached { small: 0, first_mark: self.marks.len(), wins_at_once: false }
    }

    #[inline(always)]
    fn take(&mut self, reached: &mut Reached, reply: Total, perks: Perks) -> IsDecided {
        match reply.state {
            IN_PLAY | INSTANT_WIN if perks.again => return Err(Unfit::NoGrundyValues),
            IN_PLAY => reached.add(reply.piles, &mut self.marks),
            INSTANT_WIN => {}
            _ => match perks.worth(reply.outcome().worth()) {
                0 => return Err(Unfit::NoGrundyValues),
                worth => reached.wins_at_once = worth > 0,
            },
        }
        Ok(reached.wins_at_once)
    }

    #[inline(always)]
    fn known(&self, _: Turn) -> Option<Known<'_>> {
        Some(self.codes.known(Coded::Nimbers))
    }

    #[inline(always)]
    fn take_summary(reached: &mut Reached, summary: u64) {
        reached.small |= summary;
    }

    #[inline(always)]
    fn conclude(&mut self, reached: Reached, _: Convention) -> Total {
        let (marks, mut small) = (&self.marks[reached.first_mark..], reached.small);
        for (value, &mark) in marks.iter().take(64).enumerate() {
            small |= u64::from(mark) << value;
        }
        let mut piles = small.trailing_ones();
        if piles == 64 {
            piles += marks.iter().skip(64).take_while(|&&mark| mark).count() as u32;
        }
        self.marks.truncate(reached.first_mark);
        match reached.wins_at_once {
            true => Total { piles: 0, state: INSTANT_WIN },
            false => Total { piles, state: IN_PLAY },
        }
    }

    fn abandon(&mut self) {
        self.marks.clear();
    }

    fn of_ending(ending: Ending, turn: Turn) -> Result<Total, Unfit> {
        if ending.names_a_player() {
            return Err(Unfit::NoGrundyValues);
        }
        Ok(Total { piles: 0, state: OVER + Outcome::of_worth(ending.worth(turn)) as u32 })
    }

    #[inline(always)]
    fn without_moves(_: Convention) -> Total {
        Total::EMPTY
    }

    #[inline(always)]
    fn plus(others: Total, part: Total) -> Total {
        others.plus(part)
    }

    #[inline(always)]
    fn skim<const PARTS: usize>(
        &mut self,
        reached: &mut Reached,
        _: Turn,
        moves: impl Iterator<Item = [Key; PARTS]>,
    ) -> usize {
        match self.codes.flat_getter() {
            Some(code_of) => reached.mark_solved(&mut self.marks, moves, code_of),
            None => reached.mark_solved(&mut self.marks, moves, |key| self.codes.get(key)),
        }
    }

    /// Reads a batch of codes along each ray, which is faster than to look them up one by one.
    #[inline(always)]
    fn skim_rays<const PARTS: usize>(
        &mut self,
        reached: &mut Reached,
        next: Turn,
        rays: [Ray; PARTS],
    ) -> usize {
        let (len, mut marked) = (rays[0].len, 0);
        if len < SHORTEST_BATCH || self.codes.flat_getter().is_some() {
            return self.skim(reached, next, Ray::moves(rays));
        }
        let mut batches = [[0; BATCH]; PARTS];
        while marked < len {
            let count = BATCH.min(len - marked);
            for (ray, batch) in rays.iter().zip(&mut batches) {
                self.codes.read(Ray { first: ray.key(marked), len: count, ..*ray }, batch);
            }
            let moves = (0..count).map(|index| batches.each_ref().map(|batch| batch[index].into()));
            let solved = reached.mark_solved(&mut self.marks, moves, |code| code);
            marked += solved;
            if solved < count {
                break;
            }
        }
        marked
    }
}
