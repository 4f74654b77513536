//! The moves of a rules file, in words. CPython lists each position of the line of play.

use std::collections::HashSet;
use std::rc::Rc;

use boyi_engine::{Evidence, Explanation, Failure, Guide, Options, Rated};
use boyi_search::graph::{Node, Play, State, Turn, Valuation};
use serde::{Deserialize, Serialize};

use super::work::Work;
use crate::worker::Request;

/// The most parts of a sum that are shown.
const SHOWN_PARTS: usize = 12;
/// Beside the judge's words, a longer account of a move is only in the way.
const LONGEST_EFFECT: usize = 60;

#[derive(Serialize)]
struct StartOfLine;

impl Request for StartOfLine {
    const OP: &'static str = "start_of_line";
    type Reply = (Vec<Node>, i128);
}

#[derive(Serialize)]
struct MovesOf<'a> {
    nodes: &'a [Node],
    turn: u8,
}

impl Request for MovesOf<'_> {
    const OP: &'static str = "options";
    /// For each part an index into the lists of moves. `None` if the game is over.
    type Reply = Option<(Vec<usize>, Vec<Vec<Choice>>)>;
}

#[derive(Deserialize)]
struct Choice {
    /// The judge's words, if it is a `Move`.
    words: Option<String>,
    became: Became,
    gain: i128,
    value: i128,
    length: Option<u32>,
    ends_game: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Became {
    Parts(Vec<Node>),
    Ending(String),
}

#[derive(Serialize)]
struct Show<'a> {
    nodes: &'a [Node],
}

impl Request for Show<'_> {
    const OP: &'static str = "show";
    type Reply = Vec<String>;
}

/// A position, as an earlier one with one part replaced. A copy of a long sum for each of its moves
/// would take quadratic time and memory.
#[derive(Clone)]
struct Spliced {
    earlier: Rc<[Node]>,
    part: usize,
    became: State,
}

impl Spliced {
    fn whole(state: State) -> Self {
        Self { earlier: Rc::from([0]), part: 0, became: state }
    }

    fn parts(&self) -> impl Iterator<Item = &Node> {
        let (before, after) = (&self.earlier[..self.part], &self.earlier[self.part + 1..]);
        before.iter().chain(self.became.parts()).chain(after)
    }

    fn state(&self) -> State {
        State::new(&Vec::from_iter(self.parts().copied()), self.became.turn())
    }
}

impl PartialEq for Spliced {
    fn eq(&self, other: &Self) -> bool {
        self.became.turn() == other.became.turn() && self.parts().eq(other.parts())
    }
}

pub(super) fn explain(work: &mut Work) -> Result<Explanation, Failure> {
    let (parts, value) = work.search_for(&StartOfLine)?;
    let score = (work.file.declaration.play() == Play::Score).then_some(value);
    let (start, outcome) = (State::new(&parts, Turn::First), Valuation::new(value, None).outcome());
    let mut narrator = Narrator { work, is_over: false };
    let explanation =
        Explanation::of(&mut narrator, &Spliced::whole(start), outcome, score, Evidence::Search)?;
    Ok(if narrator.is_over { explanation.over_at_start() } else { explanation })
}

struct Narrator<'a, 'b> {
    work: &'a mut Work<'b>,
    /// Only the start can be over, since a move into such a position ends the line.
    is_over: bool,
}

impl Narrator<'_, '_> {
    fn show(&mut self, parts: &[Node]) -> Result<String, Failure> {
        let nodes = &parts[..parts.len().min(SHOWN_PARTS)];
        let texts = self.work.call(&Show { nodes })?.join(", ");
        Ok(match parts.len() {
            1 => texts,
            len => format!("Sum([{texts}{}])", if len > SHOWN_PARTS { ", ..." } else { "" }),
        })
    }

    /// What a move does, in terms of positions.
    fn effect(&mut self, parts: &[Node], part: usize, choice: &Choice) -> Result<String, Failure> {
        let gain =
            if choice.gain == 0 { String::new() } else { format!("gain {} and ", choice.gain) };
        let became = match &choice.became {
            Became::Ending(ending) => return Ok(format!("{gain}end the game with {ending}")),
            Became::Parts(became) => became,
        };
        let action = if parts.len() == 1 {
            format!("move to {}", self.show(became)?)
        } else {
            let before = self.show(&parts[part..=part])?;
            format!("turn part {} from {before} into {}", part + 1, self.show(became)?)
        };
        Ok(if choice.ends_game {
            format!("{gain}{action}, where the game is over")
        } else if parts.len() > 1 {
            let next = [&parts[..part], became, &parts[part + 1..]].concat();
            format!("{gain}{action}: {}", self.show(&next)?)
        } else {
            format!("{gain}{action}")
        })
    }
}

impl Guide for Narrator<'_, '_> {
    type Position = Spliced;
    /// The part that is moved in, and how.
    type Move = (usize, Rc<Choice>);

    fn options(
        &mut self,
        at: &Spliced,
        _last: Option<&Self::Move>,
    ) -> Result<Options<Self>, Failure> {
        let state = at.state();
        let reply =
            self.work.search_for(&MovesOf { nodes: state.parts(), turn: state.turn() as u8 })?;
        self.is_over = reply.is_none();
        let (which, lists) = reply.unwrap_or_default();
        let distinct = |choices: Vec<Choice>| -> Vec<(Rc<Choice>, Option<State>)> {
            let mut listed = HashSet::new();
            let with_next = |choice: Choice| {
                let became = match &choice.became {
                    Became::Parts(parts) if !choice.ends_game => {
                        Some(State::new(parts, state.turn().other()))
                    }
                    _ => None,
                };
                // Moves that come to the same thing would read the same.
                let is_new = listed.insert((became.clone(), choice.value, choice.words.clone()));
                is_new.then(|| (Rc::new(choice), became))
            };
            choices.into_iter().filter_map(with_next).collect()
        };
        let lists: Vec<_> = lists.into_iter().map(distinct).collect();
        let (earlier, mut options) = (Rc::from(state.parts()), Vec::new());
        for (part, list) in which.into_iter().enumerate() {
            for (choice, became) in lists[list].iter().cloned() {
                let (value, length) = (choice.value, choice.length);
                let next =
                    became.map(|became| Spliced { earlier: Rc::clone(&earlier), part, became });
                options.push(Rated::new((part, choice), next, value, length));
            }
        }
        Ok((options, true))
    }

    fn describe(&mut self, at: &Spliced, (part, choice): &Self::Move) -> Result<String, Failure> {
        let effect = self.effect(at.state().parts(), *part, choice)?;
        Ok(match &choice.words {
            Some(words) if effect.len() > LONGEST_EFFECT => words.clone(),
            Some(words) => format!("{words}  ({effect})"),
            None => effect,
        })
    }
}
