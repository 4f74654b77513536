//! The moves of a rules file, in words.

use std::collections::HashSet;

use boyi_harness::{Failure, Guide, Options, Rated};
use boyi_rules::{Game, Step};
use boyi_search::graph::{Choice, Ending, Node, State, Target, Turn};

use crate::session::{Table, Work, search_failure};

/// The most parts of a sum that are shown.
const SHOWN_PARTS: usize = 12;

pub(crate) struct Narrator<'a, 'b>(pub(crate) &'a mut Work<'b>);

impl Narrator<'_, '_> {
    fn show(&mut self, parts: &[Node]) -> Result<String, Failure> {
        let shown = &parts[..parts.len().min(SHOWN_PARTS)];
        let texts = self.0.request("show", &format!(r#""nodes":{shown:?}"#))?.texts.join(", ");
        Ok(match parts.len() {
            1 => texts,
            len => format!("Sum([{texts}{}])", if len > SHOWN_PARTS { ", ..." } else { "" }),
        })
    }
}

fn name(ending: Ending) -> String {
    match ending {
        Ending::Winner(Turn::First) => "FIRST".to_owned(),
        Ending::Winner(Turn::Second) => "SECOND".to_owned(),
        Ending::Score(points) => format!("Score({points})"),
        other => format!("{other:?}").to_uppercase(),
    }
}

impl Guide for Narrator<'_, '_> {
    type Position = State;
    type Move = Choice;

    fn options(&mut self, state: &State, _last: Option<&Choice>) -> Result<Options<Self>, Failure> {
        let Table { graph, solver } = &mut *self.0.table;
        let mut options = Vec::new();
        // Meeting a cycle makes the solver start to give lengths, so the moves are rated once more.
        for _ in 0..if graph.over(state).is_some() { 0 } else { 2 } {
            options.clear();
            let mut listed = HashSet::new();
            for choice in graph.moves(state) {
                let worth = solver
                    .value_of_move(graph, state, &choice, self.0.meter)
                    .map_err(search_failure)?;
                let next = if let Some(Step::To(next)) = graph.play(state, &choice) {
                    Some(next)
                } else {
                    None
                };
                // Moves that come to the same thing would read the same.
                let worth =
                    worth.filter(|worth| listed.insert((choice.part, next.clone(), worth.value)));
                options
                    .extend(worth.map(|worth| Rated::new(choice, next, worth.value, worth.length)));
            }
        }
        Ok((options, true))
    }

    fn describe(&mut self, state: &State, choice: &Choice) -> Result<String, Failure> {
        let graph = &self.0.table.graph;
        let (edge, step) =
            graph.edge(state, choice).zip(graph.play(state, choice)).expect("a rated move exists");
        let gain = if edge.gain == 0 { String::new() } else { format!("gain {} and ", edge.gain) };
        let action = match &edge.target {
            Target::End(ending) => return Ok(format!("{gain}end the game with {}", name(*ending))),
            Target::Parts(parts) if state.parts().len() == 1 => {
                format!("move to {}", self.show(parts)?)
            }
            Target::Parts(parts) => {
                let before = self.show(&state.parts()[choice.part..=choice.part])?;
                format!("turn part {} from {before} into {}", choice.part + 1, self.show(parts)?)
            }
            _ => unreachable!("the worker makes no other kind of move"),
        };
        Ok(match step {
            Step::To(next) if state.parts().len() > 1 => {
                format!("{gain}{action}: {}", self.show(next.parts())?)
            }
            Step::To(_) => format!("{gain}{action}"),
            Step::End(_) => format!("{gain}{action}, where the game is over"),
        })
    }
}
