use boyi_game::{Ending, Play};

use super::*;
use crate::cross_check::searchers_agree;
use crate::graph::{Edge, Graph, Node, keyed};
use crate::testing::{impartial, meter, steps};

/// Nim piles of up to 3.
fn nim(play: Play) -> Graph {
    let to = [0, 1, 2].map(|node| Edge::to(&[node]));
    impartial(play, &[&[], &to[..1], &to[..2], &to])
}

fn parts(nodes: &[Node]) -> Vec<Keyed<()>> {
    nodes.iter().map(keyed).collect()
}

/// The value of a sum, and the solver that found it.
fn solve(mut graph: &Graph, nodes: &[Node]) -> (i128, &'static str) {
    let mut solver = AutoSolver::default();
    let found = solver.value(&mut graph, &parts(nodes), Turn::First, &mut meter()).unwrap();
    let name = match (&solver.nimbers, &solver.sums, found.length) {
        (Some(_), ..) => "Grundy values",
        (_, None, None) => "depth first",
        (_, None, Some(_)) => "retrograde",
        (_, Some(_), None) => "one position, depth first",
        (_, Some(_), Some(_)) => "one position, retrograde",
    };
    (found.value, name)
}

fn rate(
    mut graph: &Graph,
    nodes: &[Node],
    spare: Option<&mut u64>,
    most: u64,
) -> Vec<Option<Rating>> {
    let moves = |(part, &node)| graph.edges(node, Turn::First).map(move |e| (part, e.map(keyed)));
    let offers: Vec<_> = nodes.iter().enumerate().flat_map(moves).collect();
    let at = (&parts(nodes)[..], Turn::First);
    AutoSolver::default().rate(&mut graph, at, &offers, spare, &mut steps(most)).unwrap()
}

#[test]
fn picks_the_fastest_solver_that_is_valid() {
    let of = |moves: &[&[Edge]]| impartial(Play::Normal, moves);
    assert_eq!(solve(&nim(Play::Normal), &[3]), (1, "depth first"));
    assert_eq!(solve(&nim(Play::Normal), &[1, 2, 3]), (-1, "Grundy values"));
    assert_eq!(solve(&of(&[&[], &[Edge::to(&[0, 0])]]), &[1]), (1, "Grundy values"));
    assert_eq!(solve(&of(&[&[Edge::to(&[0])]]), &[0]), (0, "retrograde"));
    assert_eq!(solve(&of(&[&[Edge::to(&[0])]]), &[0, 0]), (0, "one position, retrograde"));
    let whole = "one position, depth first";
    assert_eq!(solve(&nim(Play::Misere), &[1, 1]), (1, whole));
    assert_eq!(solve(&of(&[&[Edge::end(Ending::Draw)]]), &[0, 0]), (0, whole));
    let again = Edge { again: true, ..Edge::to(&[0]) };
    assert_eq!(solve(&of(&[&[], &[again]]), &[1, 1, 1]), (-1, whole));
}

#[test]
fn running_out_of_steps_rules_no_solver_out() {
    let (graph, mut solver) = (nim(Play::Normal), AutoSolver::default());
    for nodes in [&[3][..], &[3, 3]] {
        let found = solver.value(&mut &graph, &parts(nodes), Turn::First, &mut steps(0));
        assert_eq!(found, Err(SearchError::OutOfSteps));
    }
    assert!(!solver.lacks_grundy_values && solver.whole.outcomes.is_some());
}

#[test]
fn a_cycle_in_a_score_game_is_an_error() {
    let graph = impartial(Play::Score, &[&[Edge::to(&[0])]]);
    for nodes in [&[0][..], &[0, 0]] {
        let found =
            AutoSolver::default().value(&mut &graph, &parts(nodes), Turn::First, &mut meter());
        assert_eq!(found, Err(SearchError::Cycle));
    }
}

#[test]
fn all_moves_get_lengths_once_one_of_them_shows_a_cycle() {
    let to = |node| Edge::to(&[node]);
    let last = [to(0), to(1), to(2), Edge::end(Ending::Draw)];
    let graph = impartial(Play::Normal, &[&[], &[to(0)], &[to(2), to(0)], &last]);
    let ratings = rate(&graph, &[3], None, 100).into_iter().flatten();
    let ratings: Vec<_> = ratings.map(|rating| (rating.value, rating.length.unwrap())).collect();
    assert_eq!(ratings, [(1, 1), (-1, 2), (-1, 2), (0, 1)]);
}

#[test]
fn the_moves_of_a_long_sum_cost_a_step_each() {
    let ratings = rate(&nim(Play::Normal), &[3; 1001], None, 3100);
    assert_eq!(ratings.iter().flatten().filter(|rating| rating.value > 0).count(), 1001);
}

#[test]
fn moves_after_the_first_best_one_are_rated_only_while_steps_are_spare() {
    // A line of 100 positions, and a start that can enter it at either end.
    let mut moves: Vec<_> =
        (0..100).map(|node: Node| Vec::from_iter(node.checked_sub(1))).collect();
    moves.push(vec![1, 0, 2, 99, 4]);
    let edges = |to: &Vec<Node>| to.iter().map(|&node| Edge::to(&[node])).collect();
    let moves: Vec<Vec<Edge>> = moves.iter().map(edges).collect();
    let graph = impartial(Play::Normal, &Vec::from_iter(moves.iter().map(Vec::as_slice)));
    let values = |mut spare| {
        let ratings = rate(&graph, &[100], Some(&mut spare), 1000).into_iter();
        ratings.map(|rating| rating.map(|rating| rating.value)).collect::<Vec<_>>()
    };
    assert_eq!(values(0), [Some(-1), Some(1), None, None, None]);
    assert_eq!(values(20), [Some(-1), Some(1), Some(1), None, None]);
    assert_eq!(values(500), [-1, 1, 1, -1, 1].map(Some));
}

/// In unit tests the search stack holds only four positions, so it often fills up and
/// `Line::postpone` runs. The longer test in `tests/` has the full stack, and does not reach that
/// code.
#[test]
fn every_solver_agrees_with_the_naive_one_when_lines_are_postponed() {
    let mut state = 1u64;
    let mut byte = || {
        state = state.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1);
        (state >> 40) as u8
    };
    let run = |_| searchers_agree(&[(); 200].map(|()| byte())).positions;
    assert!((0..1000).map(run).sum::<u32>() > 3000);
}
