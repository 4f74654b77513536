//! What needs an entry's own types, which nothing outside the catalog can name.

use boyi_cases::Format;
use boyi_game::{Game, Step};
use boyi_search::{Budget, Grundy, Memo, Retrograde, SearchError, Solver, naive};

use super::*;
use boyi_engine::{Entry, Problem, Ranges};

/// The most positions that a naive search may visit; larger trees are passed over.
const MAX_TREE: u32 = 1500;

/// Whether the naive search of `line`'s last position fits in `room`.
fn is_small<G: Game>(game: &G, line: &mut Vec<G::Position>, room: &mut u32) -> bool {
    let position = line[line.len() - 1].clone();
    game.moves(&position).all(|choice| match game.play(&position, &choice) {
        _ if *room == 0 || line.len() > 30 => false,
        Some(Step::To(next)) if !line.contains(&next) => {
            *room -= 1;
            line.push(next);
            let fits = is_small(game, line, room);
            line.pop();
            fits
        }
        _ => true,
    })
}

fn narrowed<E: Entry>(ranges: Ranges) -> Format {
    let narrow = |format: Format, &(name, lo, hi)| format.narrowed(name, lo..=hi).unwrap();
    ranges.iter().fold(E::format(E::LIMIT).unwrap(), narrow)
}

fn assert_solvers_agree<E: Entry>() {
    let format = narrowed::<E>(E::TABLE);
    let mut compared = 0;
    for case in format.every_case() {
        let (game, start) = E::start(&case);
        if !is_small(&game, &mut vec![start.clone()], &mut { MAX_TREE }) {
            continue;
        }
        let (truth, meter) = (Ok(naive::outcome(&game, &start)), &mut Budget::default().meter());
        let which = format!("{} {}", E::NAME, format.inline(&case));
        assert_eq!(E::Solver::default().outcome(&game, &start, meter), truth, "{which}");
        assert_eq!(Retrograde::default().outcome(&game, &start, meter), truth, "{which}");
        // These two may refuse a game, but not misjudge it.
        let memo = Memo::default().outcome(&game, &start, meter);
        assert!(memo == truth || memo == Err(SearchError::Cycle), "{which}: {memo:?}");
        let grundy = Grundy::default().outcome(&game, &start, meter);
        let refused = matches!(grundy, Err(SearchError::Cycle | SearchError::NotNormalPlay));
        assert!(grundy == truth || refused, "{which}: {grundy:?}");
        compared += 1;
    }
    assert!(compared >= 10, "{}: only {compared} cases are small enough", E::NAME);
}

#[test]
fn every_solver_agrees_with_the_naive_one() {
    each_entry!(assert_solvers_agree);
}

/// Else a report would count some cases twice.
fn assert_boxes_are_apart<E: Entry>() {
    for (index, a) in E::EXHAUSTIVE.iter().enumerate() {
        for b in &E::EXHAUSTIVE[..index] {
            let is_apart = |&(name, lo, hi): &(&str, _, _)| {
                b.iter().any(|other| other.0 == name && (other.2 < lo || hi < other.1))
            };
            assert!(a.iter().any(is_apart), "{}: {a:?}", E::NAME);
        }
    }
}

#[test]
fn exhaustive_boxes_do_not_overlap() {
    each_entry!(assert_boxes_are_apart);
}

/// Beyond search the second method is the oracle, so it must be held against search itself.
fn assert_second_method_agrees<E: Entry>() -> usize {
    let game = RustGame::of::<E>();
    let (mut session, mut compared) = (game.open().unwrap(), 0);
    for case in narrowed::<E>(E::EXHAUSTIVE[0]).every_case() {
        let (rules, start) = E::start(&case);
        let Some(outcome) = E::second_method(&rules, &start) else { break };
        let searched = session.search(&case, &mut Budget::default().meter()).unwrap();
        assert_eq!(searched.outcome, Some(outcome), "{} {case:?}", E::NAME);
        compared += 1;
    }
    compared
}

#[test]
fn a_second_method_agrees_with_search() {
    assert!(each_entry!(assert_second_method_agrees).iter().any(|&compared| compared > 0));
}
