//! Writes a proof by induction for people: the claim, the winning moves, and why play ends.

mod moves;
mod names;
mod values;

use boyi_term::{Node, Ranges, Term};

use self::moves::good_moves;
use self::values::python;
use crate::game::{TermKind, View};
use crate::obligations::Claim;
use crate::proof::Argument;
use crate::rank::{Measure, Rank};
use crate::setting::Setting;
use crate::strategy::Strategy;
use crate::task::Play;

/// A longer formula is not printed. A sentence says where it comes from instead.
const MAX_FORMULA_SHOWN: usize = 240;
const MAX_KINDS_SHOWN: usize = 4;

/// Why a player who is claimed to win cannot be kept playing for ever.
#[derive(Clone, Copy)]
pub(crate) enum Termination<'a> {
    Falls(&'a Rank),
    WinnerLowers(&'a Measure),
}

pub(crate) fn write(
    setting: &Setting,
    claim: &Claim,
    strategies: &[Strategy],
    ending: Termination,
) -> Argument {
    let game = &setting.game;
    let shown = &strategies[..strategies.len().min(MAX_KINDS_SHOWN)];
    // One line for each kind of position, or a single line if they would all be the same.
    let by_kind = |line: &dyn Fn(&Strategy) -> String| {
        let lines: Vec<_> = shown.iter().map(line).collect();
        if lines.windows(2).all(|pair| pair[0] == pair[1]) && shown.len() == strategies.len() {
            return lines.into_iter().take(1).collect();
        }
        let labelled = shown
            .iter()
            .zip(lines)
            .map(|(strategy, line)| format!("{}: {line}", label(setting, strategy.kind)));
        let more = (shown.len() < strategies.len())
            .then(|| "and likewise for positions of other shapes".to_owned());
        labelled.chain(more).collect::<Vec<_>>()
    };
    let has_draws = claim.0.iter().any(|value| !value.equals(0).is_false());
    let (no_better, good) = match (game.view, game.play) {
        (View::Parts, _) => {
            ("no move leaves a part with the value that it had", "to reach a smaller value g")
        }
        (_, Play::Score) => ("no move is worth more than the claim", "best move"),
        _ if has_draws => ("no move is worth more than the claim", "best move"),
        _ => ("from a lost position, it leaves the opponent a win", "winning move"),
    };
    let mut claims =
        by_kind(&|strategy| statement(setting, claim.0[strategy.kind], &game.kinds[strategy.kind]));
    claims.extend((game.view == View::Parts).then(|| {
        "the player to move wins exactly when the values of the parts have a xor other than 0"
            .to_owned()
    }));
    let moves = by_kind(&|strategy| good_moves(setting, strategy));
    let steps = vec![
        ("claim", claims),
        (
            "positions",
            by_kind(&|strategy| {
                positions(&game.kinds[strategy.kind], setting.domain[strategy.kind])
            }),
        ),
        ("every move", vec![no_better.to_owned()]),
        (good, moves.iter().flat_map(|text| text.lines().map(str::to_owned)).collect()),
        ("play ends", by_kind(&|strategy| end(setting, strategy.kind, ending))),
    ];
    Argument { steps, ..Argument::default() }
}

fn label(setting: &Setting, kind: usize) -> String {
    let (kinds, own) = (&setting.game.kinds, &setting.game.kinds[kind]);
    let shape = kinds
        .iter()
        .any(|other| other.shape != own.shape)
        .then(|| format!("at {}", python(&own.variables.value)));
    let turn = own
        .turn
        .map(|turn| format!("for the {} player", if turn == 0 { "first" } else { "second" }));
    Vec::from_iter(turn.into_iter().chain(shape)).join(" ")
}

fn statement(setting: &Setting, value: Term, kind: &TermKind) -> String {
    let value = readable(kind, value);
    let unless_over = if kind.is_over.is_false() { "" } else { "unless the game is over, " };
    let text = match (setting.game.view, setting.game.play) {
        (View::Parts, _) => {
            format!("a part {} has the Grundy value {value}", python(&kind.variables.value))
        }
        (_, Play::Score) => format!("from here on, the player to move gains a lead of {value}"),
        _ if value.equals(0).is_false() => {
            format!("the player to move wins exactly when {}", value.above(0))
        }
        _ => format!(
            "the player to move wins when {}, draws when {}, and else loses",
            value.above(0),
            value.equals(0)
        ),
    };
    if text.len() > MAX_FORMULA_SHOWN {
        let source = if setting.task.program.entry("claim").is_some() {
            "`claim` or `guess`"
        } else {
            "`guess`"
        };
        return format!("{unless_over}a position has the value that {source} gives it");
    }
    format!("{unless_over}{text}")
}

fn positions(kind: &TermKind, domain: Term) -> String {
    let domain = readable(kind, domain);
    let (mut ranges, mut facts, mut done) = (Ranges::implied_by(domain), Vec::new(), Vec::new());
    for fact in domain.conjuncts() {
        let bounded = fact
            .excess()
            .map(|excess| excess.linear().1)
            .filter(|parts| parts.len() == 1)
            .map(|parts| parts[0].0);
        match bounded.filter(|term| matches!(*term.node(), Node::Variable(..))) {
            Some(variable) if done.contains(&variable) => {}
            Some(variable) => {
                let range = ranges.of(variable);
                done.push(variable);
                facts.push(match (range.least(), range.greatest()) {
                    (Some(lo), Some(hi)) => format!("{lo} <= {variable} <= {hi}"),
                    _ => fact.to_string(),
                });
            }
            None if ranges.refutes(!fact)
                && fact.symbols().len() > 1
                && fact.folds().is_empty() => {}
            // Bounds on the codes of letters say nothing to a reader.
            None if kind.shape.is_of_letters() && !fact.folds().is_empty() => {}
            None => facts.push(fact.to_string()),
        }
    }
    let mut length = 0;
    let count = facts.len();
    facts.retain(|fact| {
        length += fact.len();
        length <= MAX_FORMULA_SHOWN
    });
    facts.extend((facts.len() < count).then(|| "and further bounds hold".to_owned()));
    if facts.is_empty() {
        "any".to_owned()
    } else {
        format!("play stays where {}", facts.join(", "))
    }
}

/// `term` as a reader would write it: `len(a)` for `max(len(a), 0)`, and `s[i] == "a"` for
/// `s[i] == 97`.
pub(crate) fn readable(kind: &TermKind, term: Term) -> Term {
    let lengths = kind.variables.lists.iter().map(|list| (list.1.greatest(0), list.1));
    let term = term.substitute(&Vec::from_iter(lengths));
    let letter = |part: Term| {
        let Node::IsZero(difference) = *part.node() else { return None };
        let (constant, parts) = difference.linear();
        let (code, [(element, 1)]) = (-constant, &parts[..]) else { return None };
        let letter = char::from_u32(code.try_into().ok()?)
            .filter(|_| matches!(element.node(), Node::At(..)))?;
        Some(element.equals(Term::variable(&format!("\"{letter}\""))))
    };
    if kind.shape.is_of_letters() { term.rewrite(&mut { letter }) } else { term }
}

fn end(setting: &Setting, kind: usize, ending: Termination) -> String {
    let shown = |term: Term| readable(&setting.game.kinds[kind], term);
    let mut ranges = Ranges::implied_by(setting.domain[kind]);
    let mut floor = |term: Term| match ranges.of(term).least() {
        Some(least) => format!("never goes below {least}"),
        None => "cannot fall for ever".to_owned(),
    };
    let every = if setting.game.view == View::Parts {
        "is lower in each part that a move leaves"
    } else {
        "falls with every move"
    };
    match ending {
        Termination::Falls(Rank { measures, order }) => {
            let terms = Vec::from_iter(measures.iter().map(|own| shown(own[kind]).to_string()));
            let terms = terms.join(", ");
            match (&measures[..], order) {
                ([only], None) => format!("{terms} {every}, and {}", floor(only[kind])),
                (_, None) => format!(
                    "the tuple ({terms}) {every}, in dictionary order, and cannot fall for ever"
                ),
                (_, Some(order)) => format!(
                    "each move {}{} the {} element that it changes, which cannot go on for ever",
                    if measures.is_empty() {
                        String::new()
                    } else {
                        format!("lowers ({terms}), or else ")
                    },
                    if order.sign > 0 { "lowers" } else { "raises" },
                    if order.is_from_end { "last" } else { "first" },
                ),
            }
        }
        Termination::WinnerLowers(measure)
            if measure.iter().all(|term| term.constant() == Some(0)) =>
        {
            "not always; but a winning move ends it at once, and endless play is a draw".to_owned()
        }
        Termination::WinnerLowers(measure) => format!(
            "when it is won: the winner lowers {}, which the loser cannot raise and which {}; endless play is a draw",
            measure[kind],
            floor(measure[kind])
        ),
    }
}
