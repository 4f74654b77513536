//! Grundy values for the parts of a sum, as the guess suggests them.

use boyi_term::{Node, Term};

use super::readings::{seems_possible, undo_start};
use crate::domain::move_terms;
use crate::game::TermKind;
use crate::obligations::Claim;
use crate::position::Shape;
use crate::setting::Setting;

/// The most subterms of a guess that are tried as the Grundy value of a part.
const MAX_GRUNDY_TERMS: usize = 40;

/// Claims for the parts of a sum: each subterm of the guess that depends on one part alone.
pub(super) fn grundy_values(setting: &Setting, guessed: Term) -> Vec<Claim> {
    let game = &setting.game;
    let of_kind = |kind: &TermKind| {
        let numbers = &kind.variables.numbers;
        let mut terms = Vec::new();
        for start in game
            .starts
            .iter()
            .flat_map(|start| &start.parts)
            .filter(|start| game.kinds[start.kind].shape == kind.shape)
        {
            let index = start.binders.first().map(|binder| (binder.variable, Term::index()));
            let mut part = start.clone();
            part.contents
                .numbers
                .iter_mut()
                .for_each(|number| *number = number.substitute(index.as_slice()));
            let elements: Vec<_> = part
                .contents
                .numbers
                .iter()
                .flat_map(|number| number.parts())
                .filter(|part| matches!(*part.node(), Node::At(..)))
                .collect();
            let steps = match index {
                Some(_) => vec![
                    part.contents
                        .numbers
                        .iter()
                        .copied()
                        .zip(numbers.iter().copied())
                        .filter(|pair| pair.0.constant().is_none())
                        .chain(elements.into_iter().zip(numbers.iter().copied()))
                        .collect(),
                ],
                None => undo_start(setting, kind, &part),
            };
            let read_back =
                |term: Term| steps.iter().fold(term, |term, step: &Vec<_>| term.substitute(step));
            let rules = move_terms(kind);
            let is_own = |term: &Term| {
                let is_known = |symbol: &Term| {
                    numbers.contains(symbol) || rules.iter().any(|rule| rule.mentions(*symbol))
                };
                term.mentions_any(numbers)
                    && !term.has_index()
                    && term.symbols().iter().all(is_known)
            };
            let parts = guessed.parts().into_iter().rev().map(read_back).filter(is_own);
            terms.extend(parts.take(MAX_GRUNDY_TERMS).flat_map(|term| match term.is_condition() {
                true => vec![term.count(), (!term).count()],
                false if term.bounds().lo == -1 && term.choices() > 0 => {
                    vec![term.above(0).count()]
                }
                false => vec![term],
            }));
        }
        if kind.shape == Shape::Int {
            terms.push(numbers[0]);
            terms.extend(
                [0, 1]
                    .into_iter()
                    .flat_map(|less| [numbers[0] - less, (numbers[0] - less).remainder(2)])
                    .map(|term| term.greatest(0)),
            );
        }
        // An empty pile is often no legal input, so the guess may be wrong there. Also offer each
        // term with the value 0 where there is no move.
        let has_move = Term::any(kind.moves.iter().map(seems_possible));
        terms.into_iter().flat_map(|term| [term, has_move.if_else(term, 0)]).collect::<Vec<_>>()
    };
    let terms: Vec<_> = game.kinds.iter().map(of_kind).collect();
    let most = terms.iter().map(Vec::len).max().unwrap_or(0);
    let claim = |nth: usize| {
        Claim(
            terms
                .iter()
                .map(|own| own.get(nth).or(own.last()).copied().unwrap_or(Term::int(0)))
                .collect(),
        )
    };
    (0..most).map(claim).collect()
}
