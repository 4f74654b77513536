//! The whole game tree, with no table, no symmetry and no pruning. Exponential, and plainly right.

use boyi_game::{Game, Outcome, Scored, Step};

/// The outcome for the player to move.
///
/// A line of play that repeats a position counts as a draw. No win is missed, since the quickest
/// win never repeats a position.
pub fn outcome<G: Game>(game: &G, position: &G::Position) -> Outcome {
    outcome_avoiding(game, position, &mut Vec::new())
}

fn outcome_avoiding<G: Game>(
    game: &G,
    position: &G::Position,
    line: &mut Vec<G::Position>,
) -> Outcome {
    if line.contains(position) {
        return Outcome::Draw;
    }
    line.push(position.clone());
    let outcomes = steps(game, position).map(|(_, step)| match step {
        Step::To(next) => outcome_avoiding(game, &next, line).reversed(),
        Step::End(outcome) => outcome,
    });
    let best = outcomes.max();
    line.pop();
    best.unwrap_or(game.without_moves())
}

/// The outcome if the game is called a draw once `moves` moves have been played.
pub fn outcome_within<G: Game>(game: &G, position: &G::Position, moves: u32) -> Outcome {
    let outcomes = steps(game, position).map(|(_, step)| match step {
        _ if moves == 0 => Outcome::Draw,
        Step::To(next) => outcome_within(game, &next, moves - 1).reversed(),
        Step::End(outcome) => outcome,
    });
    outcomes.max().unwrap_or(game.without_moves())
}

/// The lead that the player to move can force. The game must have no cycle.
pub fn score<G: Scored>(game: &G, position: &G::Position) -> i128 {
    let leads = steps(game, position).map(|(choice, step)| match step {
        Step::To(next) => game.points(position, &choice) - score(game, &next),
        Step::End(_) => game.points(position, &choice),
    });
    leads.max().unwrap_or(0)
}

fn steps<G: Game>(
    game: &G,
    position: &G::Position,
) -> impl Iterator<Item = (G::Move, Step<G::Position>)> {
    game.moves(position)
        .filter_map(|choice| game.play(position, &choice).map(|step| (choice, step)))
}

#[cfg(test)]
mod tests {
    use Outcome::{Draw, Loss, Win};

    use super::*;
    use crate::testing::Exit::{End, Illegal, To};
    use crate::testing::Toy;

    #[test]
    fn the_best_legal_move_decides() {
        let mut game = Toy::new(&[
            &[Illegal],
            &[To(0)],
            &[To(1)],
            &[To(1), End(Draw)],
            &[End(Loss), End(Win)],
        ]);
        assert_eq!([0, 1, 2, 3, 4].map(|n| outcome(&game, &n)), [Loss, Win, Loss, Draw, Win]);
        game.misere = true;
        assert_eq!([0, 1, 2, 3, 4].map(|n| outcome(&game, &n)), [Win, Loss, Win, Win, Win]);
    }

    #[test]
    fn a_cycle_draws_unless_it_has_a_winning_way_out() {
        let game = Toy::new(&[&[To(0), End(Loss)], &[To(2)], &[To(1), End(Win)]]);
        assert_eq!([0, 1, 2].map(|n| outcome(&game, &n)), [Draw, Loss, Win]);
    }

    #[test]
    fn a_game_cut_short_is_a_draw() {
        let game = Toy::new(&[&[], &[To(0)], &[To(1)], &[End(Win)]]);
        let within = |n| [0, 1, 2].map(|moves| outcome_within(&game, &n, moves));
        assert_eq!(within(0), [Loss; 3]);
        assert_eq!(within(2), [Draw, Draw, Loss]);
        assert_eq!(within(3), [Draw, Win, Win]);
    }

    #[test]
    fn a_lead_is_the_points_less_the_reply() {
        // The first move from n gives n points, and the second n - 2.
        let game = Toy::new(&[&[], &[End(Loss)], &[To(1)], &[To(0)], &[To(3), To(0)]]);
        assert_eq!([0, 1, 2, 3, 4].map(|n| score(&game, &n)), [0, 1, 1, 3, 2]);
    }
}
