//! Suggests what the value of each position is. Nothing here has to be right: a claim counts only
//! once it is proved, and then it is compared with the guess.

mod learning;
mod parts;
mod readings;
mod solved;

use boyi_syntax::tree::Ending;
use boyi_term::{Model, Node, Op, Term};

pub(crate) use self::learning::learn;
use self::parts::grundy_values;
use self::readings::values;
use crate::domain::constants;
use crate::game::{TermKind, View};
use crate::obligations::Claim;
use crate::output::Output;
use crate::samples::listed_moves;
use crate::setting::Setting;
use crate::task::Play;
use crate::translate::{Machine, PyValue, Translated};
use crate::tuning;

/// How many sample positions of each kind are used to compare claims.
const SCREENED_POSITIONS: usize = 30;
/// A test against a constant of at least this size, such as `n > 1000`, may lie beyond the cases
/// that search has checked. The number is above the character codes of letters, so that `c == "z"`
/// is not taken for such a test.
const MIN_THRESHOLD: u128 = 200;

/// The claims to try: the file's own `claim`, and the guess restated for positions in several ways.
/// A claim that depends on more than the position and the input is dropped.
pub(crate) fn candidates(setting: &Setting, stated: Option<Claim>) -> Vec<Claim> {
    let Some(guess) = &setting.subject.guess else { return Vec::new() };
    let value = setting.subject.value_of(setting.task, guess);
    let derived = if setting.game.view == View::Parts {
        grundy_values(setting, value)
    } else if setting.is_concrete() {
        values(setting, value)
    } else {
        // With lists of unknown length, a claim cannot be corrected position by position. So each
        // claim is also offered, and first, without its tests on large constants, such as
        // `n > 1000`, which are where it is most likely to be wrong.
        let mut all = values(setting, value);
        all.splice(..0, Vec::from_iter(all.iter().map(|claim| without_thresholds(setting, claim))));
        all
    };
    let mut claims: Vec<Claim> = Vec::new();
    for claim in stated.into_iter().chain(derived) {
        if !claims.contains(&claim) && claim.is_a_function_of_the_position(setting) {
            claims.push(claim);
        }
    }
    claims
}

/// The best few of `claims`, each with the number of sample positions at which it fails.
pub(crate) fn best(setting: &Setting, claims: &[Claim]) -> Vec<(Claim, usize)> {
    let listed = |(kind, own): (usize, &TermKind)| {
        let states = setting.samples.states[kind].iter();
        let all: Vec<_> = states
            .filter_map(|state| Some((&state.model, listed_moves(&own.moves, &state.model)?)))
            .collect();
        let stride = all.len().div_ceil(SCREENED_POSITIONS).max(1);
        // Keep every position with under two moves, since claims are most often wrong there.
        let kept =
            all.into_iter().enumerate().filter(|(nth, own)| nth % stride == 0 || own.1.len() < 2);
        kept.map(|state| state.1).collect()
    };
    let positions: Vec<Vec<_>> = setting.game.kinds.iter().enumerate().map(listed).collect();
    let count = |claim: &Claim| {
        let of_kind = |(kind, own): (usize, &Vec<_>)| failures(setting, claim, kind, own);
        positions.iter().enumerate().map(of_kind).sum::<Translated<usize>>()
    };
    let mut scored: Vec<(Claim, usize)> = Vec::new();
    for claim in claims {
        if scored.iter().filter(|known| known.1 == 0).count() == tuning::MAX_CLAIMS {
            break;
        }
        scored.extend(count(claim).ok().map(|count| (claim.clone(), count)));
    }
    scored.sort_by_key(|claim| claim.1);
    scored.truncate(tuning::MAX_CLAIMS);
    scored
}

/// Counts the `positions` whose claimed value differs from the value that their moves imply.
fn failures(
    setting: &Setting,
    claim: &Claim,
    kind: usize,
    positions: &[(&Model, Vec<(usize, Model)>)],
) -> Translated<usize> {
    let (game, own) = (&setting.game, &setting.game.kinds[kind]);
    let worth = |step| match game.view {
        View::Whole => claim.worth(game, step),
        View::Parts => {
            claim.grundy(game, step).map(|(is_final, value)| is_final.if_else(-1, value))
        }
    };
    let worths = own.moves.iter().map(worth).collect::<Translated<Vec<_>>>()?;
    let is_exempt = if game.view == View::Parts { own.is_won_at_once() } else { own.is_over };
    let fails = |(model, moves): &&(&Model, Vec<(usize, Model)>)| {
        let values: Vec<_> =
            moves.iter().filter_map(|(nth, made)| made.value(worths[*nth])).collect();
        let truth = match game.view {
            View::Whole => values.iter().copied().max().or(Some(game.play.without_moves())),
            View::Parts => (0..).find(|value| !values.contains(value)),
        };
        !model.holds(is_exempt) && model.value(claim.0[kind]) != truth
    };
    Ok(positions.iter().filter(fails).count())
}

/// The claim that the rules file states in its `claim` function, if it has one.
pub(crate) fn stated(setting: &Setting) -> Translated<Option<Claim>> {
    let task = setting.task;
    let Some(&function) = task.program.entries.get("claim") else { return Ok(None) };
    let value = |kind: &TermKind| {
        let (mut machine, mut available) =
            (Machine::new(task.program), setting.input.fields.clone());
        available.push(("turn".to_owned(), PyValue::Int(Term::int(kind.turn.unwrap_or(0).into()))));
        let position = [kind.variables.value.clone()];
        let result = machine.call_entry(function, &position, &available)?;
        if setting.game.view == View::Parts || task.play == Play::Score {
            return machine.integer(&result);
        }
        let value = machine.split(&result, &mut |machine, result| {
            Ok(PyValue::Int(match *result {
                PyValue::Int(x) => x.above(0).if_else(1, x.equals(0).if_else(0, -1)),
                PyValue::Ending(Ending::Win) => Term::int(1),
                PyValue::Ending(Ending::Draw) => Term::int(0),
                PyValue::Ending(Ending::Lose) => Term::int(-1),
                PyValue::Bool(wins) => wins.if_else(1, -1),
                _ => setting.subject.value_of(task, &Output::of_guess(task, machine, result)?),
            }))
        })?;
        machine.integer(&value)
    };
    Ok(Some(Claim(setting.game.kinds.iter().map(value).collect::<Translated<_>>()?)))
}

/// `claim` as it behaves on small numbers. A test such as `n > 1000` becomes false, unless the
/// rules have a constant near 1000. Search has checked only the small side of such a test, so a
/// guess is often wrong on the other.
fn without_thresholds(setting: &Setting, claim: &Claim) -> Claim {
    let rules = constants(&setting.game.move_terms());
    let is_threshold = |c: i128| {
        let is_known =
            rules.iter().any(|known| known.abs().abs_diff(c.abs()) <= MIN_THRESHOLD / 10);
        (MIN_THRESHOLD..1 << 100).contains(&c.unsigned_abs()) && !is_known
    };
    fn lowered(term: Term, is_threshold: &dyn Fn(i128) -> bool) -> Term {
        term.rewrite(&mut |part| match *part.node() {
            Node::AtMostZero(x) if is_threshold(x.linear().0) => {
                Some(Term::truth(x.linear().0 < 0))
            }
            Node::IsZero(x) if is_threshold(x.linear().0) => Some(Term::truth(false)),
            Node::Binary(op @ (Op::Min | Op::Max), a, b) if is_threshold((a - b).linear().0) => {
                let is_a_less = (a - b).linear().0 < 0;
                Some(lowered(if is_a_less == (op == Op::Min) { a } else { b }, is_threshold))
            }
            _ => None,
        })
    }
    Claim(claim.0.iter().map(|&value| lowered(value, &is_threshold)).collect())
}
