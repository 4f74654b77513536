//! One ply: a subject held against its own answers one move on.
//!
//! The true outcome of a position is the best that one of its moves achieves, with or without
//! cycles. So a subject whose answer differs from the best of its own answers one move on is wrong
//! on one of those positions, however large they are. In a game without cycles, a subject that
//! passes this check on every position is right on all of them.

use boyi_cases::Case;
use boyi_game::Outcome;
use boyi_search::Meter;

use crate::failure::Failure;
use crate::formula::Formula;
use crate::session::{Probe, Session};
use crate::statement::{Answer, Statement};
use crate::tuning;

/// Where one move from a case leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Next {
    /// To the start of this legal case, with the opponent as its first player.
    Case(Case),
    /// To the start of this legal case, with the same player to move again.
    Again(Case),
    /// To the end of the game, with this outcome for the mover.
    End(Outcome),
    /// To a position that no legal case starts from.
    Other,
}

/// The value of a position, given what each of its moves is worth to the mover.
///
/// If some worths are unknown, the best known one is only a lower bound. A bound below the subject's
/// `claim` says nothing, since an unknown move may achieve the claim. The result is then `None`.
pub fn implied<V: Ord>(claim: V, worths: impl IntoIterator<Item = Option<V>>) -> Option<V> {
    let mut is_complete = true;
    let best = worths.into_iter().inspect(|worth| is_complete &= worth.is_some()).max()??;
    (is_complete || best >= claim).then_some(best)
}

/// The first moves of a case. If there are too many to list, one [`Next::Other`] stands for the rest.
pub struct FirstMoves {
    /// Where each leads.
    pub next: Vec<Next>,
    /// The points of each, if the answer to a case is the first player's lead.
    pub gains: Option<Vec<i128>>,
}

/// A case, and where its first moves lead.
#[derive(Clone, Debug)]
pub struct Ply {
    /// The case.
    pub case: Case,
    next: Vec<Next>,
    /// The points of each move, if the answer to a case is the first player's lead.
    gains: Option<Vec<i128>>,
}

impl Ply {
    /// Lists where the first moves of `case` lead, up to `limit` moves. Returns
    /// [`Probe::Inapplicable`] if no move leads to a legal case or ends the game.
    pub(crate) fn of<S: Session + ?Sized>(
        session: &mut S,
        case: &Case,
        limit: usize,
        meter: &mut Meter,
    ) -> Result<Probe<Self>, Failure> {
        let Some(FirstMoves { next, gains }) = session.first_moves(case, limit, meter)? else {
            return Ok(Probe::TooHard);
        };
        meter.spend(next.len() as u64 * tuning::steps_for(case.value_count()), || 0)?;
        if next.iter().all(|next| *next == Next::Other) {
            return Ok(Probe::Inapplicable);
        }
        Ok(Probe::Found(Self { case: case.clone(), next, gains }))
    }

    /// The case, and then the cases that its moves lead to.
    pub fn cases(&self) -> impl Iterator<Item = &Case> {
        let next = self.next.iter().filter_map(|next| match next {
            Next::Case(case) | Next::Again(case) => Some(case),
            Next::End(_) | Next::Other => None,
        });
        [&self.case].into_iter().chain(next)
    }

    /// What `answer` says that a case is worth to its first player.
    fn value(&self, statement: &Statement, answer: &Option<Answer>) -> Option<i128> {
        match self.gains {
            Some(_) => answer.as_ref()?.text.parse().ok(),
            None => statement.outcome_of(answer.as_ref()?).map(Outcome::worth),
        }
    }

    /// What each move is worth to the mover, according to `claims`: the subject's answers to
    /// [`cases`](Self::cases).
    fn worths(&self, statement: &Statement, claims: &[Option<Answer>]) -> Vec<Option<i128>> {
        let mut values = claims[1..].iter().map(|claim| self.value(statement, claim));
        let worth = |(index, next): (usize, &Next)| {
            let gain = self.gains.as_ref().map(|gains| gains[index]);
            match next {
                Next::Case(_) => gain.unwrap_or(0).checked_sub(values.next()??),
                Next::Again(_) => gain.unwrap_or(0).checked_add(values.next()??),
                Next::End(outcome) => Some(gain.unwrap_or(outcome.worth())),
                Next::Other => None,
            }
        };
        self.next.iter().enumerate().map(worth).collect()
    }

    /// `claims` are a subject's answers to [`cases`](Self::cases). Returns the answer for this case
    /// that follows from the claims one move on, and whether the subject gave that answer.
    pub(crate) fn implied(
        &self,
        statement: &Statement,
        claims: &[Option<Answer>],
    ) -> Option<(Answer, bool)> {
        let claim = self.value(statement, claims.first()?)?;
        let value = implied(claim, self.worths(statement, claims))?;
        let answer = match self.gains {
            Some(_) => Answer::new(value.to_string(), None),
            None => statement.answer_for(Outcome::of_worth(value))?,
        };
        Some((answer, value == claim))
    }

    /// Whether the answer of `formula` fits its answers one move on; `None` if that cannot be told.
    pub fn is_consistent(&self, statement: &Statement, formula: &dyn Formula) -> Option<bool> {
        let claims = Vec::from_iter(self.cases().map(|case| formula.answer(case)));
        self.implied(statement, &claims).map(|(_, fits)| fits)
    }

    /// If some move is worth more than the subject claims for the case, a ply with only that move. Two
    /// cases then show the contradiction.
    pub(crate) fn better_move(
        &self,
        statement: &Statement,
        claims: &[Option<Answer>],
    ) -> Option<Self> {
        let claim = self.value(statement, claims.first()?);
        let index = self.worths(statement, claims).into_iter().position(|worth| worth > claim)?;
        Some(Self {
            case: self.case.clone(),
            next: vec![self.next[index].clone(), Next::Other],
            gains: self.gains.as_ref().map(|gains| vec![gains[index], 0]),
        })
    }
}

#[cfg(test)]
mod tests {
    use boyi_cases::{Field, Format, Tests};
    use boyi_game::Outcome::{Draw, Loss, Win};

    use super::*;

    fn implied_by(next: Vec<Next>, gains: Option<Vec<i128>>, claims: &[&'static str]) -> String {
        let format = Format::new(Tests::Single, vec![vec![Field::int("n", 0, 9)]]).unwrap();
        let statement = Statement::new("", format, vec!["win".into(), "loss".into()]);
        let claims = Vec::from_iter(claims.iter().map(|&text| Some(Answer::new(text, None))));
        let ply = Ply { case: Case::of_ints([9]), next, gains };
        ply.implied(&statement, &claims).map_or(String::new(), |(answer, _)| answer.text.into())
    }

    #[test]
    fn claims_are_matched_with_the_moves_that_lead_to_cases() {
        let to = |n| Next::Case(Case::of_ints([n]));
        let next = || vec![Next::End(Outcome::Loss), to(2), to(1)];
        assert_eq!(implied_by(next(), None, &["win", "win", "win"]), "loss");
        assert_eq!(implied_by(next(), None, &["loss", "win", "loss"]), "win");
        assert_eq!(implied_by(next(), None, &["win", "win", "unheard-of"]), "");
    }

    #[test]
    fn a_player_who_moves_again_keeps_the_value_of_the_next_case() {
        let next = || vec![Next::Again(Case::of_ints([2])), Next::Case(Case::of_ints([1]))];
        assert_eq!(implied_by(next(), None, &["loss", "win", "win"]), "win");
        assert_eq!(implied_by(next(), Some(vec![3, 4]), &["0", "5", "-1"]), "8");
    }

    #[test]
    fn all_moves_known_give_the_best_of_them() {
        assert_eq!(implied(Win, [Some(Loss), Some(Draw)]), Some(Draw));
        assert_eq!(implied(Loss, [Some(Loss), Some(Win)]), Some(Win));
    }

    #[test]
    fn an_unknown_move_may_be_the_one_that_wins() {
        assert_eq!(implied(Win, [Some(Loss), None]), None);
        assert_eq!(implied(Win, [None, Some(Win)]), Some(Win));
        assert_eq!(implied(Loss, [None, Some(Win)]), Some(Win));
        assert_eq!(implied(Loss, [None]), None);
    }
}
