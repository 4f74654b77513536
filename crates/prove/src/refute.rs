//! Finds the true value of a position, once the induction has failed on a claim.
//!
//! If the claimed value of a position does not follow from its moves, the claim may be wrong there
//! or at a next position. But take a failing position of least rank. The claim holds at every
//! position below it, so the claim's values of its moves are true, and the best of them is its true
//! value.

use crate::obligations::Claim;
use crate::rank::Measure;
use crate::setting::Setting;
use crate::solver::{Decider, Decision, Effort};
use crate::stop::{Stepped, Stop};
use crate::strategy::Strategy;
use boyi_term::{Model, Ranges, Term};

/// A position whose claimed value does not follow from its moves. `model` has its numbers, and
/// those of the input fields.
pub(crate) struct Failure {
    pub(crate) kind: usize,
    pub(crate) model: Model,
}

/// The condition that each of `variables` has its value in `model`.
pub(crate) fn as_in(model: &Model, variables: &[Term]) -> Term {
    Term::all(
        variables.iter().filter_map(|&variable| Some(variable.equals(model.value(variable)?))),
    )
}

/// The condition that the rank of a position of `kind` is below `limits`, in dictionary order.
pub(crate) fn is_below(rank: &[Measure], limits: &[i128], kind: usize) -> Term {
    rank.iter().zip(limits).rev().fold(Term::truth(false), |later, (measure, &limit)| {
        measure[kind].below(limit) | measure[kind].equals(limit) & later
    })
}

fn no_least_failure() -> Stop {
    Stop::undecided("a least failing position exists")
}

/// Minimises by bisection. `probe(limit)` returns some attainable value that is at most `limit`, if
/// there is one. `known` is attainable, and no value lies below `floor`.
fn least(
    mut known: i128,
    floor: Option<i128>,
    mut probe: impl FnMut(i128) -> Stepped<Option<i128>>,
) -> Stepped<i128> {
    // `probe` is known to find no value at or below `clear`.
    let (mut clear, mut stride) = (floor.map(|floor| floor - 1), 1i128);
    let mut round = 0;
    while clear.is_none_or(|clear| clear < known - 1) {
        // Before bisecting, try just under `known` and just over the floor. A guess is most often
        // wrong at a single place, or from the smallest case on.
        let limit = match clear {
            _ if round % 8 == 0 => known - 1,
            Some(clear) if round < 4 => clear.saturating_add(16i128.pow(round)).min(known - 1),
            Some(clear) => clear.midpoint(known).clamp(clear + 1, known - 1),
            None => known.checked_sub(stride).ok_or_else(no_least_failure)?,
        };
        (round, stride) = (round + 1, stride.saturating_mul(4));
        match probe(limit)? {
            Some(found) => known = found,
            None => clear = Some(limit),
        }
    }
    Ok(known)
}

/// Among the positions where the claim fails and `fixed` holds, one of least rank, and that rank.
/// `fixed` must hold in `first`, and must fix every field that the game, the claim or the rank
/// depends on.
pub(crate) fn least_failure(
    setting: &Setting,
    decider: &mut Decider,
    strategies: &mut [Strategy],
    rank: &[Measure],
    fixed: Term,
    mut first: Failure,
) -> Stepped<(Failure, Vec<i128>)> {
    let mut limits = Vec::new();
    for measure in rank {
        let height = |at: &Failure| at.model.value(measure[at.kind]).ok_or_else(no_least_failure);
        let floors = setting.domain.iter().zip(measure).filter(|kind| !kind.0.is_false());
        let floor =
            floors.map(|(&domain, &term)| Ranges::implied_by(domain & fixed).of(term).least());
        let limit = least(height(&first)?, floor.min().flatten(), |limit| {
            for strategy in strategies.iter_mut() {
                let kind = strategy.kind;
                let levels = rank
                    .iter()
                    .zip(&limits)
                    .map(|(own, &level): (_, &i128)| own[kind].equals(level));
                let region = fixed & Term::all(levels) & measure[kind].at_most(limit);
                if let Some(model) = strategy.find_failure(decider, region)? {
                    first = Failure { kind, model };
                    return height(&first).map(Some);
                }
            }
            Ok(None)
        })?;
        limits.push(limit);
    }
    Ok((first, limits))
}

/// The value of the best move at a position, by the claim's values of the next ones.
pub(crate) fn best_worth(
    setting: &Setting,
    decider: &mut Decider,
    claim: &Claim,
    failure: &Failure,
    fields: &[Term],
) -> Stepped<i128> {
    let (game, kind) = (&setting.game, &setting.game.kinds[failure.kind]);
    let undecided = || Stop::undecided("a failing position has a better move");
    let with_value = |&x: &Term| Some((x, Term::int(failure.model.value(x)?)));
    let known = fields.iter().chain(&kind.variables.numbers).map(with_value);
    let known = known.collect::<Option<Vec<_>>>().ok_or_else(undecided)?;
    let mut best = None::<i128>;
    for step in &kind.moves {
        let (is_allowed, loss) =
            (step.is_allowed().substitute(&known), -claim.worth(game, step)?.substitute(&known));
        let mut probe = |condition: Term| {
            if condition.is_true() && loss.constant().is_some() {
                return Ok(loss.constant());
            }
            match decider.decide(condition, &[loss], Effort::Full)? {
                Decision::Never => Ok(None),
                Decision::Example(model) => model.value(loss).map(Some).ok_or_else(undecided),
                Decision::Open(_) => Err(undecided()),
            }
        };
        if let Some(some) = probe(is_allowed)? {
            let least = least(some, loss.bounds().least(), |limit| {
                probe(is_allowed & loss.at_most(limit))
            })?;
            best = best.max(least.checked_neg());
        }
    }
    Ok(best.unwrap_or(game.play.without_moves()))
}
