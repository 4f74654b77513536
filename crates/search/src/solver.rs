//! What the solvers of games in Rust have in common.

use std::hash::Hash;

use boyi_game::{Game, Outcome};
use hashbrown::HashMap;

use crate::Meter;

/// Why a search gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SearchError {
    /// The budget's steps are spent.
    #[error("the search ran out of steps")]
    OutOfSteps,
    /// The budget's time is spent.
    #[error("the search ran out of time")]
    OutOfTime,
    /// The budget's memory is spent.
    #[error("the search ran out of memory")]
    OutOfMemory,
    /// Play can return to a position, which this solver cannot value.
    #[error("play can return to an earlier position")]
    Cycle,
    /// Grundy values were asked of a game that has none.
    #[error(
        "only normal play with the same moves and aims for both players, and no draws, has Grundy values"
    )]
    NotNormalPlay,
}

impl SearchError {
    /// Whether a larger budget might help.
    pub fn is_over_budget(self) -> bool {
        matches!(self, Self::OutOfSteps | Self::OutOfTime | Self::OutOfMemory)
    }
}

/// A way to find outcomes. Its table is valid for one value of `G` only, such as `Bash { m: 3 }`.
pub trait Solver<G: Game>: Default {
    /// The outcome for the player to move. After an error the table is still right.
    fn outcome(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Outcome, SearchError>;

    /// The memory that the table holds.
    fn bytes(&self) -> usize;
}

/// A solver for each value of `G`, such as each `m` of `Bash { m }`, so that cases with the same
/// rules share one table.
pub struct Tables<G, S> {
    solvers: HashMap<G, S>,
    bytes: usize,
}

impl<G, S> Default for Tables<G, S> {
    fn default() -> Self {
        Self { solvers: HashMap::new(), bytes: 0 }
    }
}

impl<G: Game + Clone + Eq + Hash, S: Solver<G>> Tables<G, S> {
    /// Runs `work` on the solver for `game`. The tables of other games are dropped if they use more
    /// than an eighth of the memory budget. This game's table is dropped if it uses the whole
    /// budget.
    pub fn with<T>(
        &mut self,
        game: &G,
        meter: &mut Meter,
        work: impl FnOnce(&mut S, &mut Meter) -> Result<T, SearchError>,
    ) -> Result<T, SearchError> {
        let held = |solver: &S| solver.bytes() + size_of::<(G, S)>();
        let most_others = meter.max_bytes() / 8;
        if self.bytes > most_others {
            let own = self.solvers.get(game).map_or(0, held);
            if self.bytes - own > most_others {
                self.solvers.retain(|rules, _| rules == game);
                self.bytes = own;
            }
        }
        let mut others = self.bytes;
        let entry = self.solvers.entry(game.clone());
        let solver = entry.and_modify(|solver| others -= held(solver)).or_default();
        let result = work(solver, meter);
        if matches!(result, Err(SearchError::OutOfMemory)) {
            *solver = S::default();
        }
        self.bytes = others + held(solver);
        result
    }
}

impl<G: Game + Clone + Eq + Hash, S: Solver<G>> Solver<G> for Tables<G, S> {
    fn outcome(
        &mut self,
        game: &G,
        position: &G::Position,
        meter: &mut Meter,
    ) -> Result<Outcome, SearchError> {
        self.with(game, meter, |solver, meter| solver.outcome(game, position, meter))
    }

    fn bytes(&self) -> usize {
        self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::GameSolver;
    use crate::testing::{HEAVY, Toy, bytes, meter, steps};

    type Shared = Tables<Toy, GameSolver<Toy>>;

    /// The bytes that [`Tables`] charges for `game`'s table once `position` is solved.
    fn held(game: &Toy, position: u64) -> usize {
        let mut memo = GameSolver::default();
        memo.outcome(game, &position, &mut bytes(usize::MAX)).unwrap();
        memo.bytes() + size_of::<(Toy, GameSolver<Toy>)>()
    }

    fn knows(tables: &mut Shared, game: &Toy, position: u64) -> bool {
        tables.outcome(game, &position, &mut steps(0)).is_ok()
    }

    #[test]
    fn each_game_keeps_its_own_table() {
        let (one, two) = (Toy::subtraction(9, &[1]), Toy::subtraction(9, &[1, 2]));
        let mut tables = Shared::default();
        for _ in 0..2 {
            assert_eq!(tables.outcome(&one, &9, &mut meter()), Ok(Outcome::Win));
            assert_eq!(tables.outcome(&two, &9, &mut meter()), Ok(Outcome::Loss));
            assert_eq!(tables.bytes(), held(&one, 9) + held(&two, 9));
        }
        assert!(knows(&mut tables, &one, 5) && knows(&mut tables, &two, 5));
    }

    #[test]
    fn other_tables_go_when_they_take_over_an_eighth() {
        let (one, two) = (Toy::subtraction(9, &[1]), Toy::subtraction(9, &[1, 2]));
        for (budget, is_kept) in [(8 * held(&one, 9), true), (8 * held(&one, 9) - 1, false)] {
            let mut tables = Shared::default();
            tables.outcome(&one, &9, &mut meter()).unwrap();
            tables.outcome(&two, &9, &mut meter()).unwrap();
            tables.outcome(&two, &1, &mut bytes(budget)).unwrap();
            assert_eq!(tables.bytes(), held(&two, 9) + if is_kept { held(&one, 9) } else { 0 });
            assert_eq!((knows(&mut tables, &two, 9), knows(&mut tables, &one, 9)), (true, is_kept));
        }
    }

    #[test]
    fn a_table_goes_when_memory_runs_out_but_not_when_steps_do() {
        let game = Toy::subtraction(9, &[1]).heavy();
        let mut tables = Shared::default();
        assert_eq!(tables.outcome(&game, &3, &mut bytes(10 * HEAVY)), Ok(Outcome::Win));
        assert_eq!(tables.outcome(&game, &9, &mut steps(0)), Err(SearchError::OutOfSteps));
        assert!(knows(&mut tables, &game, 3));
        assert_eq!(
            tables.outcome(&game, &9, &mut bytes(10 * HEAVY)),
            Err(SearchError::OutOfMemory)
        );
        assert!(tables.bytes() < HEAVY && !knows(&mut tables, &game, 3));
        assert_eq!(tables.outcome(&game, &4, &mut bytes(10 * HEAVY)), Ok(Outcome::Loss));
    }

    #[test]
    fn a_larger_budget_helps_only_a_search_that_ran_out() {
        use SearchError::*;
        let errors = [OutOfSteps, OutOfTime, OutOfMemory, Cycle, NotNormalPlay];
        assert_eq!(errors.map(SearchError::is_over_budget), [true, true, true, false, false]);
    }
}
