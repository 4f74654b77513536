//! The *obligations*: what must hold at each position for a claim to be its true value.
//!
//! For a whole position: no move is worth more than the claim, and some move is worth as much,
//! unless there is no move and the claim is the value of being stuck. For a part of a sum: no move
//! keeps the claimed Grundy value, and some move reaches each smaller one. If play ends, induction
//! on the rank then shows that the claim is right.

use crate::game::{Move, TermGame, TermKind, View};
use crate::rank::Measure;
use crate::setting::Setting;
use crate::task::Play;
use crate::translate::{Binder, Translated};
use boyi_term::{FoldOp, Term};

/// For each kind of position, its value for the player to move, or the Grundy value of a part.
#[derive(Clone, PartialEq)]
pub(crate) struct Claim(pub(crate) Vec<Term>);

/// What must be proved for one kind of position. The caller adds the assumption that the position
/// is in the domain.
pub(crate) struct Obligations {
    /// Conditions such as "this move is better than the claim". None may hold, for any values of
    /// the moves' loop variables.
    pub(crate) forbidden: Vec<Term>,
    /// Conditions on the positions that need a good move, such as "claimed to be won". Where one
    /// holds, some move must satisfy its entry in `good`, for some values of its loop variables.
    pub(crate) needs: Vec<Term>,
    /// For each move, the condition that it is allowed and achieves the claimed value, or `target`.
    pub(crate) good: Vec<Term>,
    /// For a part of a sum, a variable for any Grundy value below the claimed one. Some move must
    /// reach it.
    pub(crate) target: Option<Term>,
}

impl TermKind {
    /// The condition under which the player to move wins the whole game at once in this part.
    pub(crate) fn is_won_at_once(&self) -> Term {
        let wins = self.moves.iter().filter(|step| step.binders.is_empty());
        let wins = wins.filter_map(|step| Some(step.guard & step.end?.above(0)));
        Term::any(wins) | self.is_over
    }

    /// The condition under which a part has an ending that Grundy values cannot express, such as a
    /// draw. They can express a losing move, which is like having no move, and the wins of
    /// [`is_won_at_once`](Self::is_won_at_once).
    fn has_other_ending(&self) -> Term {
        let endings =
            self.moves.iter().filter_map(|step| Some(step.is_allowed() & step.end?.at_least(0)));
        (Term::any(endings) & !self.is_won_at_once()) | (self.is_over & self.final_worth.at_most(0))
    }
}

impl Claim {
    /// Whether the claim depends only on the position and the input. The induction assumes so.
    pub(crate) fn is_a_function_of_the_position(&self, setting: &Setting) -> bool {
        let fields = [setting.input.variables(), setting.input.legal.symbols()].concat();
        setting.game.kinds.iter().zip(&self.0).all(|(kind, value)| {
            let lists =
                kind.variables.lists.iter().flat_map(|&(column, length)| [column.0, length]);
            let own = [&fields[..], &kind.variables.numbers, &Vec::from_iter(lists)].concat();
            !value.has_index() && value.symbols().iter().all(|symbol| own.contains(symbol))
        })
    }

    /// The claimed value of a position, or the worth of the ending if the game is over there.
    pub(crate) fn value(&self, game: &TermGame, kind: usize) -> Term {
        game.kinds[kind].is_over.if_else(game.kinds[kind].final_worth, self.0[kind])
    }

    /// What the move `step` is worth to the mover, if the claim is right about the next position.
    /// For [`View::Whole`] only.
    pub(crate) fn worth(&self, game: &TermGame, step: &Move) -> Translated<Term> {
        Ok(match (step.end, &step.parts[..]) {
            (None, [next]) => step.gain - game.at(next, self.value(game, next.kind))?,
            (end, _) => step.gain + end.unwrap_or(Term::int(0)),
        })
    }

    /// For a move in a part of a sum: the condition that it ends the game or lets the opponent win
    /// at once, and the xor of the claimed Grundy values of the parts that it leaves.
    pub(crate) fn grundy(&self, game: &TermGame, step: &Move) -> Translated<(Term, Term)> {
        let (mut is_final, mut value) = (Term::truth(step.end.is_some()), Term::int(0));
        for part in &step.parts {
            let fold = |op, body| {
                game.at(part, body).map(|body| Binder::fold(&part.binders, part.guard, op, body))
            };
            is_final = is_final
                | fold(FoldOp::Sum, game.kinds[part.kind].is_won_at_once().count())?.above(0);
            value = value ^ fold(FoldOp::Xor, self.0[part.kind])?;
        }
        Ok((is_final, value))
    }

    /// The value of the game for the first player, where it begins with `start`.
    pub(crate) fn of_start(&self, game: &TermGame, start: &Move) -> Translated<Term> {
        match game.view {
            View::Whole => Ok(-self.worth(game, start)?),
            View::Parts => self
                .grundy(game, start)
                .map(|(is_won, value)| (is_won | value.differs(0)).if_else(1, -1)),
        }
    }

    /// The obligations for positions of `kind`. `progress` is given for a game that may not end. A
    /// winning move must then lower that measure, and no move of the loser may raise it, so that
    /// the winner really forces the end.
    pub(crate) fn obligations(
        &self,
        game: &TermGame,
        kind: usize,
        progress: Option<&Measure>,
    ) -> Translated<Obligations> {
        if game.view == View::Parts {
            return self.grundy_obligations(game, kind);
        }
        let (own, claim) = (&game.kinds[kind], self.0[kind]);
        let (mut forbidden, mut good) = (Vec::new(), Vec::new());
        for step in &own.moves {
            let worth = self.worth(game, step)?.substitute(&empty_counts(step.guard));
            let fall = match (progress, &step.parts[..]) {
                (Some(measure), [next]) => game
                    .at(next, game.kinds[next.kind].is_over)?
                    .if_else(1, measure[kind] - game.at(next, measure[next.kind])?),
                _ => Term::int(1),
            };
            forbidden
                .push(step.is_allowed() & (worth.above(claim) | claim.below(0) & fall.below(0)));
            good.push(
                step.is_allowed() & worth.at_least(claim) & claim.above(0).implies(fall.above(0)),
            );
        }
        let mut needs = vec![!own.is_over & claim.differs(game.play.without_moves())];
        if game.play != Play::Score {
            forbidden.push(!claim.within(-1, 2));
        }
        // If the claim equals the value of having no move, as a win does in misère play, then a
        // position that has moves still needs one that achieves the claim. In normal play that is
        // automatic: the value is a loss, and no move is worth less.
        if game.play != Play::Normal {
            let is_as_if_stuck = claim.equals(game.play.without_moves());
            let (plain, bound): (Vec<_>, Vec<_>) =
                own.moves.iter().partition(|step| step.binders.is_empty());
            needs[0] = needs[0] | is_as_if_stuck & Term::any(plain.iter().map(|step| step.guard));
            needs.extend(bound.iter().map(|step| is_as_if_stuck & is_possible(step)));
        }
        // Ask about wins and draws separately. They need different moves, and a query about lists
        // must stay small.
        if game.play == Play::Normal && own.has_lists() {
            needs = vec![!own.is_over & claim.above(0), !own.is_over & claim.equals(0)];
            needs.retain(|need| !need.is_false());
        }
        Ok(Obligations { forbidden, needs, good, target: None })
    }

    fn grundy_obligations(&self, game: &TermGame, kind: usize) -> Translated<Obligations> {
        let (own, claim, target) = (&game.kinds[kind], self.0[kind], Term::variable("g"));
        let goes_on = !own.is_won_at_once();
        let (mut forbidden, mut good) =
            (vec![own.has_other_ending(), goes_on & claim.below(0)], Vec::new());
        for step in &own.moves {
            let (is_final, value) = self.grundy(game, step)?;
            let counts = step.is_allowed() & !is_final;
            forbidden.push(goes_on & counts & value.equals(claim));
            good.push(counts & value.equals(target));
        }
        let needs = vec![goes_on & target.within(0, claim)];
        Ok(Obligations { forbidden, needs, good, target: Some(target) })
    }
}

/// The condition that `step` can be made, with its loop variables replaced by fresh ones.
fn is_possible(step: &Move) -> Term {
    let fresh: Vec<_> =
        step.binders.iter().map(|binder| (binder.variable, Term::variable("some"))).collect();
    step.is_allowed().substitute(&fresh)
}

/// Substitutions of 0 for the counts that `guard` forces to be 0. For example, if a move must leave
/// no two piles equal, the SMT solver then needs no lemmas about the number of equal piles.
fn empty_counts(guard: Term) -> Vec<(Term, Term)> {
    let mut zeros = Vec::new();
    for excess in guard.conjuncts().into_iter().filter_map(Term::excess) {
        let (constant, parts) = excess.linear();
        let is_count = |&(part, factor): &(Term, i128)| factor > 0 && part.bounds().lo >= 0;
        if constant == 0 && parts.iter().all(is_count) {
            let folds = parts.iter().filter(|part| !part.0.folds().is_empty());
            zeros.extend(folds.map(|part| (part.0, Term::int(0))));
        }
    }
    zeros
}
