//! Grundy values for the parts of a sum, as the guess suggests them.

use boyi_term::{Node, Term};

use super::readings::{seems_possible, undo_start};

use crate::game::{NextPart, TermKind};
use crate::obligations::Claim;
use crate::position::Shape;
use crate::setting::Setting;

/// The most subterms of a guess that are tried as the Grundy value of a part.
const MAX_GRUNDY_TERMS: usize = 40;

/// Candidates for the Grundy value of a part of a sum: each subterm of the guess that depends on
/// one part alone, such as `x % 3` in `xor(x % 3 for x in a) != 0`.
pub(super) fn grundy_values(setting: &Setting, guessed: Term) -> Vec<Claim> {
    let of_kind = |kind| terms_for(setting, kind, guessed);
    let terms = Vec::from_iter(setting.game.kinds.iter().map(of_kind));
    let most = terms.iter().map(Vec::len).max().unwrap_or(0);
    let pick = |own: &Vec<Term>, nth| own.get(nth).or(own.last()).copied().unwrap_or(Term::int(0));
    (0..most).map(|nth| Claim(terms.iter().map(|own| pick(own, nth)).collect())).collect()
}

fn terms_for(setting: &Setting, kind: &TermKind, guessed: Term) -> Vec<Term> {
    let (numbers, rules) = (&kind.variables.numbers, kind.move_terms());
    let is_known = |x: &Term| numbers.contains(x) || rules.iter().any(|rule| rule.mentions(*x));
    let is_own = |term: &Term| {
        term.mentions_any(numbers) && !term.has_index() && term.symbols().iter().all(is_known)
    };
    let mut terms = Vec::new();
    for start in setting.game.starts_like(kind) {
        let steps = match start.binders.first() {
            Some(row) => vec![undo_row(start, row.variable, numbers)],
            None => undo_start(setting, kind, start),
        };
        let read_back = |term: Term| steps.iter().fold(term, |term, step| term.substitute(step));
        let parts = guessed.parts().into_iter().rev().map(read_back).filter(is_own);
        terms.extend(parts.take(MAX_GRUNDY_TERMS).flat_map(|term| match term.is_condition() {
            true => vec![term.count(), (!term).count()],
            false if term.bounds().lo == -1 && term.choices() > 0 => vec![term.above(0).count()],
            false => vec![term],
        }));
    }
    if let (Shape::Int, &[x]) = (&kind.shape, &numbers[..]) {
        terms.extend([x, x.greatest(0), x.remainder(2), (x - 1).greatest(0), (x - 1).remainder(2)]);
    }
    // An empty pile is often no legal input, so the guess may be wrong there. Also offer each
    // term with the value 0 where there is no move.
    let has_move = Term::any(kind.moves.iter().map(seems_possible));
    terms.into_iter().flat_map(|term| [term, has_move.if_else(term, 0)]).collect()
}

/// A substitution that restates the guess for one part. `start` builds that part from the input at
/// index `row`, so `a[i]` in the guess becomes the part's variable in `numbers`.
fn undo_row(start: &NextPart, row: Term, numbers: &[Term]) -> Vec<(Term, Term)> {
    let made = Vec::from_iter(start.contents.numbers.iter().map(|x| x.replace(row, Term::index())));
    let parts = made.iter().flat_map(|number| number.parts());
    let elements = parts.filter(|part| matches!(part.node(), Node::At(..)));
    let whole = made.iter().copied().zip(numbers.iter().copied());
    let whole = whole.filter(|pair| pair.0.constant().is_none());
    whole.chain(elements.zip(numbers.iter().copied())).collect()
}
