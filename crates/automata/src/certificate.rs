//! A proof as text, with all that another checker needs: the rules, the rank and the automata.

use std::fmt::Write;

use boyi_term::Term;

use crate::automaton::Automaton;
use crate::game::{Convention, DRAWN, LOST, MoveFamily};
use crate::induction::Valuation;
use crate::solve::SolvedGame;
use crate::states::DEAD;

fn listed(terms: &[Term]) -> String {
    Vec::from_iter(terms.iter().map(Term::to_string)).join(", ")
}

fn outcome(output: u64) -> &'static str {
    match output {
        LOST => "lost",
        DRAWN => "drawn",
        _ => "won",
    }
}

fn described(step: &MoveFamily) -> String {
    let parts =
        step.parts.iter().map(|part| format!("kind {} ({})", part.kind, listed(&part.numbers)));
    let result = match step.ending {
        Some(ending) => format!("the game is {} for the mover", outcome(ending)),
        None => format!("to [{}]", Vec::from_iter(parts).join(" + ")),
    };
    let choices = if step.choices.is_empty() {
        "if".to_owned()
    } else {
        format!("for all {} with", listed(&step.choices))
    };
    format!("{choices} {}: {result}", step.allowed)
}

/// Writes a line for each state but the dead one: its value, and the next state for each
/// combination of digits.
fn write_states(text: &mut String, automaton: &Automaton, valuation: Valuation) {
    let (states, tracks) = (&automaton.states, 0..automaton.tracks.len());
    for state in 1..states.len() as u32 {
        let value = match states.output(state) {
            0 => "no position".to_owned(),
            output if valuation == Valuation::Grundy => output.trailing_zeros().to_string(),
            output => outcome(output).to_owned(),
        };
        let _ = write!(text, "  state {state} ({value}):");
        for (letter, next) in states.row(state).iter().enumerate().filter(|pair| *pair.1 != DEAD) {
            let digits =
                tracks.clone().map(|track| automaton.numeration.digit(letter, track).to_string());
            let _ = write!(text, " {}>{next}", String::from_iter(digits));
        }
        text.push('\n');
    }
}

impl SolvedGame<'_> {
    /// The game, its rank and its automata, as text.
    pub fn certificate(&self) -> String {
        let (game, numeration) = (self.game, self.numeration());
        let value = match (self.valuation(), game.convention) {
            (_, Convention::Stuck(stuck)) => {
                format!("the outcome for the player to move; with no move it is {}", outcome(stuck))
            }
            (Valuation::Grundy, _) => "the Grundy value".to_owned(),
            _ => "the outcome of a part for the player to move, by the mirror rule".to_owned(),
        };
        let mut text = format!(
            "# An automaton starts in state 1, and reads one digit of each number at a time, lowest first.\n\
             # `01>2` leads from the digits 0 and 1 to state 2. Digits that are not listed spell no position.\n\
             digits: {numeration}\nvalue: {value}\n"
        );
        for (nth, (kind, automaton)) in game.kinds.iter().zip(&self.hypothesis.automata).enumerate()
        {
            let _ = writeln!(text, "\nkind {nth} ({})", listed(&kind.numbers));
            let _ = writeln!(
                text,
                "  positions: naturals with {}\n  rank: {}",
                kind.domain,
                self.rank(nth)
            );
            for step in &kind.moves {
                let _ = writeln!(text, "  move: {}", described(step));
            }
            let _ = writeln!(text, "  reads: {}", listed(&automaton.tracks));
            write_states(&mut text, automaton, self.valuation());
        }
        text
    }
}
