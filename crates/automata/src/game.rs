//! A game on a few natural numbers, with the proofs that its moves lead only to its positions and
//! that play ends.

use boyi_term::Term;

use crate::decide::satisfy;
use crate::work::{Error, Result, Steps};

/// An automaton's output where the player to move loses. With Grundy values, this is the bit of the
/// value 0.
pub const LOST: u64 = 1;
/// An automaton's output where neither player can force a win.
pub const DRAWN: u64 = 2;
/// An automaton's output where the player to move wins.
pub const WON: u64 = 4;

/// The factors that a number may have in the rank, likeliest first.
const RANK_FACTORS: [i64; 4] = [1, 0, 2, -1];
/// A rank counts as bounded below if it never goes under this. Any constant would be sound.
const RANK_FLOOR: i128 = -100;

/// A game whose positions are tuples of natural numbers.
#[derive(Clone, Debug)]
pub struct NumberGame {
    /// Naturals that the rules read and no move changes.
    pub parameters: Vec<Term>,
    /// The positions, by shape and by the player to move.
    pub kinds: Vec<PositionKind>,
    /// How play ends, and whether positions fall into parts.
    pub convention: Convention,
}

/// How a game is decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// Each move leads to one position, or ends the game. Having no move has this outcome.
    Stuck(u64),
    /// Normal play, in which a move leaves any number of independent parts, and has no ending.
    Sums,
}

/// All positions of one shape.
#[derive(Clone, Debug)]
pub struct PositionKind {
    /// A variable for each number of a position.
    pub numbers: Vec<Term>,
    /// Which naturals, with which parameters, are positions.
    pub domain: Term,
    /// What the player to move can do.
    pub moves: Vec<MoveFamily>,
    /// Who is thought to win some of these positions.
    pub hint: Option<OutcomeHint>,
}

/// A guess at who wins, tried when proving by the mirror rule ([`crate::Valuation::Mirror`]). It
/// helps if the pattern of outcomes changes at sizes that search does not reach. It is not trusted.
#[derive(Clone, Copy, Debug)]
pub struct OutcomeHint {
    /// The condition on a position under which the hint applies.
    pub applies: Term,
    /// The condition under which the hint says that the player to move wins.
    pub is_won: Term,
}

/// A family of moves, such as "take `d` stones": one for each value of `choices` that is `allowed`.
#[derive(Clone, Debug)]
pub struct MoveFamily {
    /// The variables that the player chooses.
    pub choices: Vec<Term>,
    /// Which choices are allowed.
    pub allowed: Term,
    /// The outcome for the mover, if the move ends the game. It then has no parts.
    pub ending: Option<u64>,
    /// Where it leads.
    pub parts: Vec<Destination>,
}

/// A position that a move leads to.
#[derive(Clone, Debug)]
pub struct Destination {
    /// Its index in [`NumberGame::kinds`].
    pub kind: usize,
    /// Its numbers.
    pub numbers: Vec<Term>,
}

/// A linear function that falls with every move, as a factor for each parameter and then for each
/// number of a position.
pub(crate) struct Rank(pub(crate) Vec<i64>);

impl Rank {
    pub(crate) fn of(&self, tracks: &[Term]) -> Term {
        Term::sum(tracks.iter().zip(&self.0).map(|(&x, &factor)| x * i128::from(factor)))
    }
}

impl NumberGame {
    /// The parameters, and then `numbers`: what the automaton of a position reads.
    pub(crate) fn tracks(&self, numbers: &[Term]) -> Vec<Term> {
        [&self.parameters, numbers].concat()
    }

    /// The condition that `numbers` are a position of `kind`.
    fn is_position(&self, kind: &PositionKind, numbers: &[Term]) -> Term {
        let pairs: Vec<_> = kind.numbers.iter().copied().zip(numbers.iter().copied()).collect();
        let are_natural = Term::all(self.tracks(numbers).iter().map(|x| x.at_least(0)));
        kind.domain.substitute(&pairs) & are_natural
    }

    /// Whether `holds` of every position and every part that a move from it leaves.
    fn always(
        &self,
        holds: impl Fn(&PositionKind, &Destination) -> Term,
        steps: &Steps,
    ) -> Result<bool> {
        for kind in &self.kinds {
            for step in &kind.moves {
                let is_made = self.is_position(kind, &kind.numbers) & step.allowed;
                for part in &step.parts {
                    if satisfy(is_made & !holds(kind, part), steps)?.is_some() {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(true)
    }

    /// Shows that moves lead from positions to positions, and gives a rank that each of them lowers.
    pub(crate) fn rank(&self, steps: &Steps) -> Result<Rank> {
        if !self.always(|_, part| self.is_position(&self.kinds[part.kind], &part.numbers), steps)? {
            return Err(Error::LeavesDomain);
        }
        let width = self.kinds.iter().map(|kind| self.tracks(&kind.numbers).len()).max();
        let mut candidates = vec![Vec::new()];
        for track in 0..width.unwrap_or(0) {
            let factors = if track < self.parameters.len() { &[0, 1][..] } else { &RANK_FACTORS };
            let longer = |known: &Vec<i64>| {
                Vec::from_iter(factors.iter().map(|&f| [&known[..], &[f]].concat()))
            };
            candidates = candidates.iter().flat_map(longer).collect();
        }
        for rank in candidates.into_iter().map(Rank) {
            let falls = |kind: &PositionKind, part: &Destination| {
                let before = rank.of(&self.tracks(&kind.numbers));
                rank.of(&self.tracks(&part.numbers)).below(before) & before.at_least(RANK_FLOOR)
            };
            if self.always(falls, steps)? {
                return Ok(rank);
            }
        }
        Err(Error::NoRank)
    }
}
