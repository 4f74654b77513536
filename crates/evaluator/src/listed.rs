//! Moves as plain data, in which the evaluator's can be compared with CPython's.

use boyi_search::graph::{Ending, Turn};
use serde::Deserialize;

use crate::keys::{self, Keys};
use crate::runtime::heap::Heap;
use crate::runtime::transfer::export;
use crate::runtime::value::Value;
use crate::search::listing::{Leads, Recorder};
use crate::search::made::named_ending;
use crate::stop::Result;
use boyi_syntax::literal::joined;
use boyi_syntax::tree::{self, Constant};

/// What `moves` gives for one position.
#[derive(Clone, Debug, Deserialize)]
pub enum Listing {
    /// A bare ending.
    Over(Became),
    /// The points of each move, and what it makes of the position.
    Moves(Vec<(i64, Became)>),
}

/// What a move makes of a position.
#[derive(Clone, Debug, Deserialize)]
pub enum Became {
    /// One frozen position, or the parts of a sum.
    Parts(Vec<Constant>),
    /// An ending other than `Score`.
    Ending(tree::Ending),
    /// `Score(x)`.
    Score(i64),
}

impl Became {
    pub(crate) fn of_ending(ending: Ending) -> Self {
        match ending {
            Ending::Score(points) => Self::Score(points),
            Ending::Winner(Turn::First) => Self::Ending(tree::Ending::First),
            Ending::Winner(Turn::Second) => Self::Ending(tree::Ending::Second),
            Ending::Win => Self::Ending(tree::Ending::Win),
            Ending::Lose => Self::Ending(tree::Ending::Lose),
            _ => Self::Ending(tree::Ending::Draw),
        }
    }

    /// The ending, or else the parts.
    pub(crate) fn read(&self) -> std::result::Result<Ending, &[Constant]> {
        match self {
            Self::Parts(parts) => Err(parts),
            Self::Ending(ending) => Ok(named_ending(*ending)),
            Self::Score(points) => Ok(Ending::Score(*points)),
        }
    }

    /// Its text. If `is_shuffled`, the order of a sum's parts is left out of it.
    pub fn text(&self, is_shuffled: bool) -> String {
        match self {
            Self::Parts(parts) if parts.len() == 1 => parts[0].to_string(),
            Self::Parts(parts) => format!("Sum([{}])", joined(parts, is_shuffled)),
            Self::Ending(ending) => Constant::Ending(*ending).to_string(),
            Self::Score(points) => format!("Score({points})"),
        }
    }
}

impl Listing {
    /// A text that two listings share if they are the same; in any order, if `is_shuffled`.
    pub fn text(&self, is_shuffled: bool) -> String {
        let text = |(gain, became): &(i64, Became)| match gain {
            0 => became.text(is_shuffled),
            _ => format!("Gain({gain}, {})", became.text(is_shuffled)),
        };
        match self {
            Self::Over(ending) => ending.text(false),
            Self::Moves(moves) => format!("[{}]", joined(moves.iter().map(text), is_shuffled)),
        }
    }
}

/// Copies moves out of the heap.
#[derive(Default)]
pub(crate) struct Exporter {
    pub(crate) moves: Vec<(i64, Became)>,
    work: u64,
}

/// The parts of a position as data. It stops if they are no position.
pub(crate) fn export_parts(heap: &mut Heap, keys: &mut Keys, parts: &[Value]) -> Result<Became> {
    let part = |&part| {
        keys.of_position(heap, part)?;
        let frozen = keys::frozen(heap, part)?;
        export(heap, frozen, 0)
    };
    parts.iter().map(part).collect::<Result<_>>().map(Became::Parts)
}

impl Recorder for Exporter {
    fn record(&mut self, heap: &mut Heap, keys: &mut Keys, gain: i64, leads: Leads) -> Result<()> {
        let before = heap.work();
        let became = match leads {
            Leads::To(position) => export_parts(heap, keys, &[position])?,
            Leads::Parts(parts) => export_parts(heap, keys, parts)?,
            Leads::End(ending) => Became::of_ending(ending),
        };
        heap.charge(40);
        self.work += heap.work() - before;
        self.moves.push((gain, became));
        Ok(())
    }

    /// An exported item is charged 8 units of work, and takes 32 bytes.
    fn bytes(&self) -> usize {
        4 * self.work as usize
    }
}
