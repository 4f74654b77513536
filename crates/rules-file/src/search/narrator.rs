//! Describes the moves of a rules file's game in words, for explanations. The worker stores and
//! prints the positions, and this module refers to them by number.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use boyi_engine::{Choices, Evidence, Explanation, Failure, Guide, Options, Rated};
use boyi_game::{Outcome, Play, Turn};
use boyi_search::Perks;
use boyi_search::graph::Node;
use serde::{Deserialize, Serialize};

use super::work::Work;
use crate::worker::Request;

/// The most parts of a sum that are shown.
const SHOWN_PARTS: usize = 12;
/// A move written as `Move(words, ...)` is shown by its words. Its effect on the position is added
/// in brackets, unless that text is longer than this.
const LONGEST_EFFECT: usize = 60;
/// Search stops at the first winning move, but an explanation solves the other moves too. It may
/// spend as many steps on them as the search took, plus this many.
const SPARE_STEPS: u64 = 10_000_000;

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
    /// Whether the moves that are not best may be left out.
    only_best: bool,
    /// Whether the line of play starts here, so that all the best moves are wanted.
    is_start: bool,
}

impl Request for MovesOf<'_> {
    const OP: &'static str = "options";
    /// For each part, the index of its list of moves (equal parts share a list); the lists; and
    /// whether they hold every move. `None` if the game is over.
    type Reply = Option<(Vec<usize>, Vec<Vec<PartMove>>, bool)>;
}

#[derive(Deserialize)]
struct PartMove {
    /// The text that a program prints for this move, if the rules wrote it as `Move(words, ...)`.
    words: Option<String>,
    became: Became,
    gain: i128,
    again: bool,
    value: i128,
    length: Option<u32>,
    ends_game: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Became {
    SumNodes(Vec<Node>),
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

/// The worker's numbers for the parts of a sum. Many positions can share one such list.
type SumNodes = Rc<[Node]>;

/// A position, stored as an earlier position with one part replaced. Copying a long sum for each of
/// its moves would take quadratic time and memory.
#[derive(Clone)]
struct Spliced {
    earlier: SumNodes,
    part: usize,
    became: SumNodes,
    turn: Turn,
}

impl Spliced {
    fn parts(&self) -> impl Iterator<Item = Node> {
        let (before, after) = (&self.earlier[..self.part], &self.earlier[self.part + 1..]);
        before.iter().chain(&*self.became).chain(after).copied()
    }
}

impl PartialEq for Spliced {
    fn eq(&self, other: &Self) -> bool {
        self.turn == other.turn && self.parts().eq(other.parts())
    }
}

/// The start position, its value, and whether that value is a score in points.
fn start(work: &mut Work) -> Result<(Spliced, i128, bool), Failure> {
    let (parts, value) = work.search_for(&StartOfLine)?;
    let start =
        Spliced { earlier: Rc::from([0]), part: 0, became: parts.into(), turn: Turn::First };
    Ok((start, value, work.file.declaration.play() == Play::Score))
}

pub(super) fn explain(work: &mut Work) -> Result<Explanation, Failure> {
    let before = work.meter.spent();
    let (start, value, is_score) = start(work)?;
    work.spare_steps = Some(work.meter.spent() - before + SPARE_STEPS);
    let (outcome, score) = (Outcome::of_worth(value), is_score.then_some(value));
    let mut narrator = Narrator::new(work);
    let explanation = Explanation::of(&mut narrator, &start, outcome, score, Evidence::Search)?;
    Ok(if narrator.is_over { explanation.over_at_start() } else { explanation })
}

pub(super) fn choices(work: &mut Work, path: &[usize]) -> Result<Choices, Failure> {
    let (start, value, is_score) = start(work)?;
    Choices::after(&mut Narrator::new(work), &start, (value, is_score), path)
}

struct Narrator<'a, 'b> {
    work: &'a mut Work<'b>,
    /// Whether the game is over at the start. No later position sets this, since the line of play
    /// stops at a move that ends the game.
    is_over: bool,
    /// The text of each part that the worker has been asked to format, by the part's number.
    texts: HashMap<Node, String>,
}

impl<'a, 'b> Narrator<'a, 'b> {
    fn new(work: &'a mut Work<'b>) -> Self {
        Self { work, is_over: false, texts: HashMap::new() }
    }

    fn text_of(&mut self, parts: &[Node]) -> Result<String, Failure> {
        let nodes = &parts[..parts.len().min(SHOWN_PARTS)];
        if !nodes.iter().all(|node| self.texts.contains_key(node)) {
            self.texts.extend(nodes.iter().copied().zip(self.work.call(&Show { nodes })?));
        }
        let texts = Vec::from_iter(nodes.iter().map(|node| &*self.texts[node])).join(", ");
        Ok(match parts.len() {
            1 => texts,
            len => format!("Sum([{texts}{}])", if len > SHOWN_PARTS { ", ..." } else { "" }),
        })
    }

    /// Describes a move by its effect on the position, as in "turn part 2 from 5 into 3".
    fn effect(
        &mut self,
        parts: &[Node],
        part: usize,
        choice: &PartMove,
    ) -> Result<String, Failure> {
        let gain =
            if choice.gain == 0 { String::new() } else { format!("gain {} and ", choice.gain) };
        let became = match &choice.became {
            Became::Ending(ending) => return Ok(format!("{gain}end the game with {ending}")),
            Became::SumNodes(became) => became,
        };
        let action = if parts.len() == 1 {
            format!("move to {}", self.text_of(became)?)
        } else {
            let before = self.text_of(&parts[part..=part])?;
            format!("turn part {} from {before} into {}", part + 1, self.text_of(became)?)
        };
        let action =
            if choice.again && !choice.ends_game { action + ", and move again" } else { action };
        Ok(if choice.ends_game {
            format!("{gain}{action}, where the game is over")
        } else if parts.len() > 1 {
            let next = [&parts[..part], became, &parts[part + 1..]].concat();
            format!("{gain}{action}: {}", self.text_of(&next)?)
        } else {
            format!("{gain}{action}")
        })
    }
}

/// Drops each move that would be described just like an earlier one. Each remaining move is paired
/// with the parts that it leads to, or with `None` if it ends the game.
fn distinct(choices: Vec<PartMove>) -> Vec<(Rc<PartMove>, Option<SumNodes>)> {
    let mut listed = HashSet::new();
    let with_next = |choice: PartMove| {
        let became = match &choice.became {
            Became::SumNodes(parts) if !choice.ends_game => Some(Rc::from(&parts[..])),
            _ => None,
        };
        let is_new =
            listed.insert((became.clone(), choice.again, choice.value, choice.words.clone()));
        is_new.then(|| (Rc::new(choice), became))
    };
    choices.into_iter().filter_map(with_next).collect()
}

impl Guide for Narrator<'_, '_> {
    type Position = Spliced;
    /// The index of a part of the sum, and the move made in that part.
    type Move = (usize, Rc<PartMove>);

    fn options(
        &mut self,
        at: &Spliced,
        last: Option<&Self::Move>,
    ) -> Result<Options<Self>, Failure> {
        let parts: SumNodes = at.parts().collect();
        let (only_best, is_start) = (self.work.spare_steps.is_some(), last.is_none());
        let request = MovesOf { nodes: &parts, turn: at.turn as u8, only_best, is_start };
        let reply = self.work.search_for(&request)?;
        self.is_over = reply.is_none();
        let Some((kinds, lists, is_complete)) = reply else { return Ok((Vec::new(), true)) };
        let mut lists: Vec<_> = lists.into_iter().map(distinct).collect();
        // A long sum has millions of moves, so an explanation keeps only the best ones. Equal parts
        // have equal moves, which are listed once, with two exceptions: at the start, where the
        // best moves are counted, and in a draw, where the explanation looks for a move that closes
        // a cycle.
        let mut needs_equal_parts = true;
        if self.work.spare_steps.is_some()
            && let Some(best) = lists.iter().flatten().map(|(choice, _)| choice.value).max()
        {
            lists.iter_mut().for_each(|list| list.retain(|(choice, _)| choice.value == best));
            let is_score = self.work.file.declaration.play() == Play::Score;
            needs_equal_parts = best == 0 || (is_start && (best > 0 || is_score));
        }
        let mut options = Vec::new();
        for (part, kind) in kinds.into_iter().enumerate() {
            let list = &mut lists[kind];
            let list = if needs_equal_parts { list.clone() } else { std::mem::take(list) };
            for (choice, became) in list {
                let perks = Perks { gain: choice.gain, again: choice.again };
                let (value, length, turn) = (choice.value, choice.length, perks.next(at.turn));
                let next =
                    became.map(|became| Spliced { earlier: Rc::clone(&parts), part, became, turn });
                options.push(Rated::new((part, choice), next, value, length).with(perks));
            }
        }
        Ok((options, is_complete))
    }

    fn show(&mut self, at: &Spliced) -> Result<String, Failure> {
        self.text_of(&Vec::from_iter(at.parts()))
    }

    fn describe(&mut self, at: &Spliced, (part, choice): &Self::Move) -> Result<String, Failure> {
        let effect = self.effect(&Vec::from_iter(at.parts()), *part, choice)?;
        Ok(match &choice.words {
            Some(words) if effect.len() > LONGEST_EFFECT => words.clone(),
            Some(words) => format!("{words}  ({effect})"),
            None => effect,
        })
    }
}
