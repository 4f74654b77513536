//! The lead in points that the player to move can force.

use boyi_game::{Ending, Turn};

use super::{Goal, IsDecided};
use crate::moves::Unfit;
use crate::table::Codes;
use crate::{Coded, Convention, Key, Known, Meter, Perks, SearchError};

const NO_MOVE_YET: i128 = i128::MIN;

#[derive(Default)]
pub(crate) struct Leads {
    /// A table for each turn that holds `2 * lead + 1`, until a lead is too large for 32 bits. Half
    /// the bits mean half the cache misses.
    narrow: [Codes<32>; 2],
    has_outgrown_narrow: bool,
    /// The tables used once `narrow` is outgrown. An even code points into `wide`.
    codes: [Codes<64>; 2],
    /// The leads that need more than 63 bits. The code `2 * (i + 1)` stands for `wide[i]`.
    wide: Vec<i128>,
}

impl Leads {
    /// Copies the 32-bit tables into the 64-bit ones. After an error the 32-bit ones stay in use.
    #[cold]
    fn widen(&mut self, meter: &Meter) -> Result<(), SearchError> {
        for (narrow, codes) in self.narrow.iter().zip(&mut self.codes) {
            for (key, code) in narrow.entries() {
                codes.set(key, i64::from(code as i32) as u64, meter)?;
            }
        }
        (self.narrow, self.has_outgrown_narrow) = (Default::default(), true);
        Ok(())
    }
}

impl Goal for Leads {
    type Value = i128;
    /// The lead that the best move so far gives.
    type Tally = i128;

    #[inline(always)]
    fn get(&self, key: Key, turn: Turn) -> Option<i128> {
        if !self.has_outgrown_narrow {
            let code = self.narrow[turn as usize].get(key);
            return (code != 0).then_some((code as i32 >> 1).into());
        }
        let code = self.codes[turn as usize].get(key);
        match code {
            0 => None,
            _ if code & 1 == 1 => Some((code as i64 >> 1).into()),
            _ => Some(self.wide[code as usize / 2 - 1]),
        }
    }

    #[inline(always)]
    fn set(&mut self, key: Key, turn: Turn, lead: i128, meter: &Meter) -> Result<(), SearchError> {
        if !self.has_outgrown_narrow {
            if i128::from((lead as i32) << 1 >> 1) == lead {
                return self.narrow[turn as usize].set(key, ((lead as u32) << 1 | 1).into(), meter);
            }
            self.widen(meter)?;
        }
        let code = if i128::from((lead as i64) << 1 >> 1) == lead {
            (lead as u64) << 1 | 1
        } else if self.get(key, turn).is_some() {
            return Ok(());
        } else {
            self.wide.push(lead);
            2 * self.wide.len() as u64
        };
        self.codes[turn as usize].set(key, code, meter)
    }

    fn bytes(&self) -> usize {
        let narrow = self.narrow[0].bytes() + self.narrow[1].bytes();
        narrow + self.codes[0].bytes() + self.codes[1].bytes() + size_of_val(&self.wide[..])
    }

    #[inline(always)]
    fn begin(&mut self) -> i128 {
        NO_MOVE_YET
    }

    #[inline(always)]
    fn take(&mut self, best: &mut i128, reply: i128, perks: Perks) -> IsDecided {
        *best = perks.worth(reply).max(*best);
        Ok(false)
    }

    #[inline(always)]
    fn known(&self, next: Turn) -> Option<Known<'_>> {
        Some(match self.has_outgrown_narrow {
            false => self.narrow[next as usize].known(Coded::Leads),
            true => self.codes[next as usize].known(Coded::WideLeads),
        })
    }

    #[inline(always)]
    fn take_summary(best: &mut i128, summary: u64) {
        *best = (i128::from(summary) - (1 << 63)).max(*best);
    }

    #[inline(always)]
    fn conclude(&mut self, best: i128, convention: Convention) -> i128 {
        if best == NO_MOVE_YET { convention.without_moves } else { best }
    }

    #[inline(always)]
    fn of_ending(ending: Ending, turn: Turn) -> Result<i128, Unfit> {
        Ok(ending.worth(turn))
    }

    #[inline(always)]
    fn without_moves(convention: Convention) -> i128 {
        convention.without_moves
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::meter;

    #[test]
    fn holds_leads_of_any_width() {
        let edge = 1i128 << 62;
        let narrow = [0, -1, (1 << 30) - 1, -1 << 30, 1 << 30];
        let wide = [-1, edge - 1, edge, -edge, -edge - 1, i128::MAX, i128::MIN + 1];
        let (all, mut leads) = ([&narrow[..], &wide].concat(), Leads::default());
        for (key, lead) in (0..).zip(all.clone()) {
            assert_eq!(leads.get(key, Turn::Second), None);
            leads.set(key, Turn::Second, lead, &meter()).unwrap();
            assert_eq!(
                (leads.get(key, Turn::Second), leads.get(key, Turn::First)),
                (Some(lead), None)
            );
        }
        assert!((0..).zip(all).all(|(key, lead)| leads.get(key, Turn::Second) == Some(lead)));
        assert_eq!(leads.wide.len(), 4);
    }
}
