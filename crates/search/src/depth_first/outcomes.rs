//! Wins, losses and draws, in two bits a position.

use boyi_game::{Ending, Outcome, Turn};
use hashbrown::HashMap;

use super::{Goal, IsDecided};
use crate::budget::table_bytes;
use crate::moves::Unfit;
use crate::table::Codes;
use crate::{Coded, Convention, Key, Known, Meter, Perks, Ray, SearchError};

const WIN: u64 = Coded::WIN;
const LOSS: u64 = Coded::LOSS;
/// For a ray shorter than this, scanning is faster than a look-up in `wins_in_a_row`.
const LONG_RAY: usize = if cfg!(test) { 2 } else { 40 };
/// The most rays in `wins_in_a_row`. It is then cleared, so that rays seen only once cannot fill
/// the memory.
const MOST_RAYS: usize = 1 << 17;

#[derive(Default)]
pub(crate) struct Outcomes {
    /// A table for each turn. A code is the outcome plus one, so that 0 can mean "unsolved".
    codes: [Codes<2>; 2],
    /// Remembers how far each ray has been scanned. It maps (least key, stride, turn) to how many
    /// positions in a row, from the least key up, are known to be wins. In "take any number from a
    /// pile" every size of the pile has the same least key, so each scan resumes where the last one
    /// stopped.
    wins_in_a_row: HashMap<(Key, u64, Turn), usize>,
}

#[inline(always)]
fn of_code(code: u64) -> Option<Outcome> {
    // A `match` on the code would become a jump table, which the processor predicts worse.
    (code != 0).then(|| Outcome::of_worth(i128::from(code) - 2))
}

/// How many of the first `moves` lead to a win for the opponent.
#[inline(never)]
fn count_losing<const PARTS: usize>(
    moves: impl Iterator<Item = [Key; PARTS]>,
    code_of: impl Fn(Key) -> u64,
) -> usize {
    let mut count = 0;
    for parts in moves {
        if code_of(parts[0]) != WIN {
            break;
        }
        count += 1;
    }
    count
}

impl Goal for Outcomes {
    type Value = Outcome;
    /// The code of the best move so far, or 0.
    type Tally = u64;

    #[inline(always)]
    fn get(&self, key: Key, turn: Turn) -> Option<Outcome> {
        of_code(self.codes[turn as usize].get(key))
    }

    #[inline(always)]
    fn set(
        &mut self,
        key: Key,
        turn: Turn,
        value: Outcome,
        meter: &Meter,
    ) -> Result<(), SearchError> {
        self.codes[turn as usize].set(key, value as u64 + 1, meter)
    }

    fn bytes(&self) -> usize {
        let rays = table_bytes(self.wins_in_a_row.allocation_size());
        self.codes[0].bytes() + self.codes[1].bytes() + rays
    }

    #[inline(always)]
    fn begin(&mut self) -> u64 {
        0
    }

    #[inline(always)]
    fn take(&mut self, best: &mut u64, reply: Outcome, perks: Perks) -> IsDecided {
        let outcome = if perks.again { reply } else { reply.reversed() };
        *best = (outcome as u64 + 1).max(*best);
        Ok(outcome == Outcome::Win)
    }

    #[inline(always)]
    fn known(&self, next: Turn) -> Option<Known<'_>> {
        Some(self.codes[next as usize].known(Coded::Outcomes))
    }

    #[inline(always)]
    fn take_summary(best: &mut u64, summary: u64) {
        *best = summary.max(*best);
    }

    #[inline(always)]
    fn conclude(&mut self, best: u64, convention: Convention) -> Outcome {
        of_code(best).unwrap_or_else(|| Self::without_moves(convention))
    }

    #[inline(always)]
    fn of_ending(ending: Ending, turn: Turn) -> Result<Outcome, Unfit> {
        Ok(Outcome::of_worth(ending.worth(turn)))
    }

    #[inline(always)]
    fn without_moves(convention: Convention) -> Outcome {
        Outcome::of_worth(convention.without_moves)
    }

    /// Passes over the moves that are known to lose.
    #[inline(always)]
    fn skim<const PARTS: usize>(
        &mut self,
        best: &mut u64,
        next: Turn,
        moves: impl Iterator<Item = [Key; PARTS]>,
    ) -> usize {
        let codes = &self.codes[next as usize];
        let losing = match codes.flat_getter() {
            Some(code_of) => count_losing(moves, code_of),
            None => count_losing(moves, |key| codes.get(key)),
        };
        if losing > 0 {
            *best = LOSS.max(*best);
        }
        losing
    }

    /// Like `skim`, but scans a long ray from its least key, resuming from `wins_in_a_row`. If that
    /// finds a winning move, it skips all the moves before that one.
    fn skim_rays<const PARTS: usize>(
        &mut self,
        best: &mut u64,
        next: Turn,
        rays: [Ray; PARTS],
    ) -> usize {
        let ray = rays[0];
        let in_order = |len| Ray::moves([Ray { len, ..ray }]);
        if ray.len < LONG_RAY {
            let Some(codes) = self.codes[next as usize].along(ray) else {
                return self.skim(best, next, in_order(ray.len));
            };
            let losing = codes.take_while(|&code| code == WIN).count();
            if losing > 0 {
                *best = LOSS.max(*best);
            }
            return losing;
        }
        let last = ray.len - 1;
        let index_of = |rank: usize| if ray.step < 0 { last - rank } else { rank };
        if self.wins_in_a_row.len() == MOST_RAYS {
            self.wins_in_a_row.clear();
        }
        let name = (ray.key(index_of(0)), ray.step.unsigned_abs(), next);
        let (wins, codes) =
            (self.wins_in_a_row.entry(name).or_insert(0), &self.codes[next as usize]);
        while *wins < ray.len && codes.get(ray.key(index_of(*wins))) == WIN {
            *wins += 1;
        }
        let wins = *wins;
        if wins > 0 {
            *best = LOSS.max(*best);
        }
        if wins >= ray.len {
            ray.len
        } else if ray.step >= 0 || self.get(ray.key(index_of(wins)), next) == Some(Outcome::Loss) {
            index_of(wins)
        } else {
            self.skim(best, next, in_order(ray.len - wins))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::meter;

    /// A table with the outcomes of `row`, such as `"WWL.D"`, at the keys 100, 103, 106 and so on.
    /// The letters are win, loss and draw, and a dot is an unsolved position.
    fn table_of(row: &str) -> Outcomes {
        let mut outcomes = Outcomes::default();
        for (key, letter) in (100..).step_by(3).zip(row.chars()) {
            if let Some(code) = "LDW".find(letter) {
                outcomes.codes[0].set(key, code as u64 + 1, &meter()).unwrap();
            }
        }
        outcomes
    }

    #[test]
    fn a_ray_is_skimmed_up_to_a_move_that_matters_or_straight_to_a_winning_one() {
        let rows = (0..4u32.pow(5)).map(|code| -> String {
            (0..5).map(|place| ['W', 'L', 'D', '.'][(code >> (2 * place) & 3) as usize]).collect()
        });
        for row in rows {
            let mut outcomes = table_of(&row);
            for (len, step) in [(3, 3), (5, -3), (2, -3), (4, 3), (1, 3)] {
                let first = if step > 0 { 100 } else { 100 + 3 * (len as u64 - 1) };
                let mut letters: Vec<char> = row.chars().take(len).collect();
                if step < 0 {
                    letters.reverse();
                }
                let mut best = 0;
                let skipped =
                    outcomes.skim_rays(&mut best, Turn::First, [Ray { first, step, len }]);
                let losing = letters.iter().take_while(|&&letter| letter == 'W').count();
                assert!(skipped == losing || letters[skipped] == 'L', "{row} {len} {step}");
                assert!(best == 0 || letters.contains(&'W'));
                assert!(losing == 0 || best == LOSS || letters[skipped] == 'L');
            }
        }
    }
}
