//! How a game ends, and what each ending is worth.
//!
//! A worth is always that for the player to move: 1 for a win, 0 for a draw and -1 for a loss, or in a
//! score game that player's lead in points.

/// How a game ends for the player to move. Better outcomes sort last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Outcome {
    /// The player loses.
    Loss,
    /// Nobody wins.
    Draw,
    /// The player wins.
    Win,
}

impl Outcome {
    /// A win if `wins`, else a loss.
    #[inline]
    pub fn from_win(wins: bool) -> Self {
        if wins { Self::Win } else { Self::Loss }
    }

    /// The outcome that the sign of `worth` stands for.
    #[inline]
    pub fn of_worth(worth: i128) -> Self {
        match worth {
            ..0 => Self::Loss,
            0 => Self::Draw,
            1.. => Self::Win,
        }
    }

    /// 1 for a win, 0 for a draw and -1 for a loss.
    #[inline]
    pub fn worth(self) -> i128 {
        self as i128 - 1
    }

    /// The same ending as the opponent sees it.
    #[inline]
    pub fn reversed(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

/// What happens to a player with no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    /// The player loses.
    Normal,
    /// The player wins.
    Misere,
    /// The game ends, and points decide.
    Score,
}

impl Play {
    /// What having no move is worth to the player to move: -1 is a loss, 1 a win, and 0 no more
    /// points.
    #[inline]
    pub fn without_moves(self) -> i128 {
        match self {
            Self::Normal => -1,
            Self::Misere => 1,
            Self::Score => 0,
        }
    }
}

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Turn {
    /// The player who starts.
    First,
    /// The other.
    Second,
}

impl Turn {
    /// The opponent.
    #[inline]
    pub fn other(self) -> Self {
        if self == Self::First { Self::Second } else { Self::First }
    }
}

/// An end of the whole game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The player to move wins.
    Win,
    /// The player to move loses.
    Lose,
    /// Nobody wins.
    Draw,
    /// This player wins, whoever moves.
    Winner(Turn),
    /// The first player gets these points.
    Score(i64),
}

impl Ending {
    /// What the ending is worth to `mover`.
    #[inline]
    pub fn worth(self, mover: Turn) -> i128 {
        let for_first = |worth: i128| if mover == Turn::First { worth } else { -worth };
        match self {
            Self::Win => 1,
            Self::Lose => -1,
            Self::Draw => 0,
            Self::Winner(Turn::First) => for_first(1),
            Self::Winner(Turn::Second) => for_first(-1),
            Self::Score(points) => for_first(points.into()),
        }
    }

    /// Whether its worth depends on who is to move.
    #[inline]
    pub fn names_a_player(self) -> bool {
        matches!(self, Self::Winner(_) | Self::Score(_))
    }
}

impl From<Outcome> for Ending {
    #[inline]
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Loss => Self::Lose,
            Outcome::Draw => Self::Draw,
            Outcome::Win => Self::Win,
        }
    }
}

#[cfg(test)]
mod tests {
    use Outcome::{Draw, Loss, Win};

    use super::*;

    #[test]
    fn outcomes_are_ordered_and_reverse() {
        assert!([Loss, Draw, Win].is_sorted());
        assert_eq!([Loss, Draw, Win].map(Outcome::reversed), [Win, Draw, Loss]);
        assert_eq!([false, true].map(Outcome::from_win), [Loss, Win]);
    }

    #[test]
    fn an_outcome_is_the_sign_of_a_worth() {
        assert_eq!([-5, 0, 5].map(Outcome::of_worth), [Loss, Draw, Win]);
        assert_eq!([Loss, Draw, Win].map(Outcome::worth), [-1, 0, 1]);
        assert_eq!([Loss, Draw, Win].map(|end| Ending::from(end).worth(Turn::Second)), [-1, 0, 1]);
    }

    #[test]
    fn an_ending_has_a_worth_for_each_player() {
        let [first, second] = [Turn::First, Turn::Second].map(Ending::Winner);
        let endings =
            [Ending::Win, Ending::Lose, Ending::Draw, first, second, Ending::Score(i64::MIN)];
        assert_eq!(endings.map(|end| end.worth(Turn::First)), [1, -1, 0, 1, -1, -1 << 63]);
        assert_eq!(endings.map(|end| end.worth(Turn::Second)), [1, -1, 0, -1, 1, 1 << 63]);
        assert_eq!(endings.map(Ending::names_a_player), [false, false, false, true, true, true]);
    }

    #[test]
    fn having_no_move_loses_wins_or_ends_the_scoring() {
        assert_eq!([Play::Normal, Play::Misere, Play::Score].map(Play::without_moves), [-1, 1, 0]);
    }
}
