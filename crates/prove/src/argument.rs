//! A proof in words: the claim, the moves that keep it, and why play ends.

use crate::game::{Kind, Move, Part, View};
use crate::obligations::Claim;
use crate::proof::Argument;
use crate::rank::Measure;
use crate::setting::Setting;
use crate::strategy::{Strategy, Witness};
use crate::task::Play;
use crate::translate::{Seq, Value};
use boyi_term::{Node, Ranges, Term};

const MAX_MOVES_SHOWN: usize = 6;
/// A longer formula says less than a sentence about it.
const MAX_FORMULA_SHOWN: usize = 240;
const MAX_KINDS_SHOWN: usize = 4;

/// Why a claimed win is won in the end.
#[derive(Clone, Copy)]
pub(crate) enum Ending<'a> {
    /// Every move lowers the first of these that it changes.
    Falls(&'a [Measure]),
    WinnerLowers(&'a Measure),
}

pub(crate) fn write(
    setting: &Setting,
    claim: &Claim,
    strategies: &[Strategy],
    ending: Ending,
) -> Argument {
    let game = &setting.game;
    let shown = &strategies[..strategies.len().min(MAX_KINDS_SHOWN)];
    // A line for each kind, or one for all where they read the same.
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
    let steps = vec![
        ("claim", claims),
        ("positions", by_kind(&|strategy| positions(setting.domain[strategy.kind]))),
        ("every move", vec![no_better.to_owned()]),
        (good, by_kind(&|strategy| moves(setting, strategy))),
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

fn python(value: &Value) -> String {
    let items = |seq: &Seq| match seq.items() {
        Some(items) => Vec::from_iter(items.iter().map(python)).join(", "),
        None => "...".to_owned(),
    };
    match value {
        Value::Int(term) | Value::Bool(term) => term.to_string(),
        Value::Text(text) => format!("{text:?}"),
        Value::Seq(seq) => format!("({})", items(seq)),
        Value::Sum(seq) => format!("Sum([{}])", items(seq)),
        _ => "None".to_owned(),
    }
}

fn statement(setting: &Setting, value: Term, kind: &Kind) -> String {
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

fn positions(domain: Term) -> String {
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
            None => facts.push(fact.to_string()),
        }
    }
    if facts.is_empty() {
        "any".to_owned()
    } else {
        format!("play stays where {}", facts.join(", "))
    }
}

fn moves(setting: &Setting, strategy: &Strategy) -> String {
    let kind = &setting.game.kinds[strategy.kind];
    let mut texts = Vec::new();
    for witness in strategy.useful_witnesses() {
        let step = &kind.moves[witness.step];
        let is_good = step.end.is_none_or(|worth| worth.constant() != Some(-1));
        let mut text = describe(setting, strategy, step, witness);
        if text.len() > MAX_FORMULA_SHOWN {
            let values = Vec::from_iter(witness.values.iter().map(|value| value.1.to_string()));
            text = match values[..] {
                [] => format!("move number {}", witness.step + 1),
                _ => format!("the move whose loop is at {}", values.join(" and ")),
            };
        }
        texts.extend((is_good && !texts.contains(&text)).then_some(text));
    }
    let more = texts.len().saturating_sub(MAX_MOVES_SHOWN);
    texts.truncate(MAX_MOVES_SHOWN);
    match (&texts[..], more) {
        ([], _) => "none is needed".to_owned(),
        ([only], _) => only.clone(),
        (_, 0) => format!("one of: {}", texts.join("; ")),
        _ => format!("one of: {}; and {more} more", texts.join("; ")),
    }
}

fn describe(setting: &Setting, strategy: &Strategy, step: &Move, witness: &Witness) -> String {
    let (kinds, chosen) = (&setting.game.kinds, |term: Term| term.substitute(&witness.values));
    let own = &kinds[strategy.kind];
    let shown = |part: &Part| {
        let variables = &kinds[part.kind].variables;
        let pairs: Vec<_> = variables
            .numbers
            .iter()
            .copied()
            .zip(part.contents.numbers.iter().map(|&x| chosen(x)))
            .collect();
        python(&variables.value.map(&mut |term| term.substitute(&pairs)))
    };
    let next = match (step.end.map(Term::constant), &step.parts[..]) {
        (Some(Some(0)), _) if setting.game.play != Play::Score => return "call a draw".to_owned(),
        (Some(_), _) => return "end the game".to_owned(),
        (None, [next]) => next,
        (None, parts) => {
            return format!(
                "leave the parts {}",
                Vec::from_iter(parts.iter().map(shown)).join(" and ")
            );
        }
    };
    let pick = strategy
        .picks
        .iter()
        .find(|pick| witness.values.iter().any(|value| value.1.mentions(pick.index)));
    if let (Some(pick), [list], [(column, _)]) =
        (pick, &next.contents.lists[..], &own.variables.lists[..])
    {
        let old = Term::at(*column, pick.index);
        let stays = list.length() == Some(own.variables.lists[0].1.greatest(0));
        let action =
            match (Seq { is_ordered: true, ..list.clone() }).at(pick.index).filter(|_| stays) {
                Some(Value::Int(new)) => change(old, chosen(new), true),
                _ => format!("play on {old}"),
            };
        return format!("{action}, where {}", pick.meaning);
    }
    let pairs =
        own.variables.numbers.iter().copied().zip(next.contents.numbers.iter().map(|&x| chosen(x)));
    let changed: Vec<_> = pairs.filter(|(old, new)| old != new).collect();
    match changed[..] {
        [] if kinds[next.kind].shape == own.shape && own.variables.lists.is_empty() => {
            "pass".to_owned()
        }
        [(old, new)] if kinds[next.kind].shape == own.shape => {
            change(old, new, own.variables.numbers.len() > 1)
        }
        _ => format!("move to {}", shown(next)),
    }
}

/// A change of one number, in whichever words are shorter.
fn change(old: Term, new: Term, is_one_of_many: bool) -> String {
    let (taken, added, left) = ((old - new).to_string(), (new - old).to_string(), new.to_string());
    let (from, to) = if is_one_of_many {
        (format!(" from {old}"), format!(" to {old}"))
    } else {
        Default::default()
    };
    match taken.len().min(added.len()) {
        shortest if shortest > left.len() && is_one_of_many => format!("change {old} to {left}"),
        shortest if shortest > left.len() => format!("move to {left}"),
        _ if added.len() < taken.len() => format!("add {added}{to}"),
        _ => format!("take {taken}{from}"),
    }
}

fn end(setting: &Setting, kind: usize, ending: Ending) -> String {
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
        Ending::Falls([only]) => format!("{} {every}, and {}", only[kind], floor(only[kind])),
        Ending::Falls(rank) => {
            let terms =
                Vec::from_iter(rank.iter().map(|measure| measure[kind].to_string())).join(", ");
            format!("the tuple ({terms}) {every}, in dictionary order, and cannot fall for ever")
        }
        Ending::WinnerLowers(measure) if measure.iter().all(|term| term.constant() == Some(0)) => {
            "not always; but a winning move ends it at once, and endless play is a draw".to_owned()
        }
        Ending::WinnerLowers(measure) => format!(
            "when it is won: the winner lowers {}, which the loser cannot raise and which {}; endless play is a draw",
            measure[kind],
            floor(measure[kind])
        ),
    }
}
