//! Moves as plain data, so that the evaluator's moves can be compared with CPython's.

use boyi_game::{Ending, Turn};
use boyi_search::graph::{Destination, Edge};
use boyi_search::{Flow, Key, Keyed, Meter, Perks, Sink};
use boyi_syntax::literal::joined;
use boyi_syntax::tree::{self, Constant};
use serde::Deserialize;

use crate::machine::Machine;
use crate::runtime::transfer::export;
use crate::stop::Result;

/// What `moves` gives for one position.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub enum Listing {
    /// The game is over: `moves` returned an ending instead of moves.
    Over(Became),
    /// The moves, in order.
    Moves(Vec<ListedMove>),
}

/// A listing; for each move written as `Move(words, ...)`, the words that name it in the output;
/// and whether the order of the moves may differ from CPython's.
pub type WordedListing = (Listing, Vec<Option<Constant>>, bool);

/// One move.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct ListedMove {
    /// The position or the ending that the move leads to.
    pub became: Became,
    /// Its points.
    pub gain: i64,
    /// Whether the same player moves again.
    pub again: bool,
}

/// What a move leads to.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub enum Became {
    /// One position, or the parts of a sum.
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
            Ending::Draw => Self::Ending(tree::Ending::Draw),
        }
    }

    /// The ending, or else the parts.
    pub(crate) fn read(&self) -> std::result::Result<Ending, &[Constant]> {
        match self {
            Self::Parts(parts) => Err(parts),
            Self::Ending(ending) => Ok((*ending).into()),
            Self::Score(points) => Ok(Ending::Score(*points)),
        }
    }

    /// The value as Python. If `is_shuffled`, a sum's parts are sorted, to hide their order.
    pub fn text(&self, is_shuffled: bool) -> String {
        match self {
            Self::Parts(parts) if parts.len() == 1 => parts[0].to_string(),
            Self::Parts(parts) => format!("Sum([{}])", joined(parts, is_shuffled)),
            Self::Ending(ending) => Constant::Ending(*ending).to_string(),
            Self::Score(points) => format!("Score({points})"),
        }
    }
}

impl ListedMove {
    pub(crate) fn of(machine: &mut Machine, edge: Edge<Keyed<()>>) -> Result<Self> {
        let became = match edge.target {
            Destination::Parts(parts) => export_parts(machine, &parts)?,
            Destination::End(ending) => Became::of_ending(ending),
        };
        Ok(Self { became, gain: edge.gain, again: edge.again })
    }

    /// The move as Python. If `is_shuffled`, a sum's parts are sorted, to hide their order.
    pub fn text(&self, is_shuffled: bool) -> String {
        // It makes no difference who would move after an ending.
        let again = self.again && matches!(self.became, Became::Parts(_));
        let text = self.became.text(is_shuffled);
        let text = if again { format!("Again({text})") } else { text };
        if self.gain == 0 { text } else { format!("Gain({}, {text})", self.gain) }
    }
}

impl Listing {
    /// The listing as Python, for comparing two listings. If `is_shuffled`, the moves are sorted,
    /// so that listings which differ only in order have the same text.
    pub fn text(&self, is_shuffled: bool) -> String {
        let text = |listed: &ListedMove| listed.text(is_shuffled);
        match self {
            Self::Over(ending) => ending.text(false),
            Self::Moves(moves) => format!("[{}]", joined(moves.iter().map(text), is_shuffled)),
        }
    }
}

/// The most rounds of a loop whose moves `Collector` takes at once, without the rounds being run.
/// The limit is there because the budget is checked only between such batches.
const MOST_SKIMMED: usize = 1000;

/// Keeps every move of one position.
///
/// The machine can predict the moves of many rounds of a loop without running them (see
/// `machine::moves::rays`). The collector keeps the predicted moves, so comparing a listing with
/// CPython's also checks the predictions that search relies on.
#[derive(Default)]
pub(crate) struct Collector {
    pub(crate) edges: Vec<Edge<Keyed<()>>>,
    /// For each `yield` of the loop whose rounds are being skipped, its predicted move per round.
    foretold: Vec<Vec<Edge<Keyed<()>>>>,
    /// Whether to pause the machine after each move, so that the caller can read that move's words.
    pub(crate) pauses: bool,
}

impl Collector {
    fn add(&mut self, edge: Edge<Keyed<()>>, perks: Perks) -> Flow {
        // The cast loses nothing: the machine refuses points that do not fit 63 bits.
        self.edges.push(Edge { gain: perks.gain as i64, again: perks.again, ..edge });
        if self.pauses { Flow::Pause } else { Flow::Go }
    }

    /// The moves as data.
    pub(crate) fn export(
        self,
        machine: &mut Machine,
        meter: &mut Meter,
    ) -> Result<Vec<ListedMove>> {
        let (mut moves, mut bytes) = (Vec::new(), 0);
        for edge in self.edges {
            let before = machine.heap.work();
            let listed = ListedMove::of(machine, edge)?;
            machine.heap.charge(40 * listed.became.read().map_or_else(<[_]>::len, |_| 1).max(1));
            moves.push(listed);
            // Copying an item out of the heap takes 8 units of work and 32 bytes: 4 bytes a unit.
            bytes += 4 * (machine.heap.work() - before) as usize;
            machine.poll(bytes, meter)?;
        }
        Ok(moves)
    }
}

impl Sink<()> for Collector {
    fn to(&mut self, next: Keyed<()>, perks: Perks) -> Flow {
        self.add(Edge::to(&[next]), perks)
    }

    fn split(&mut self, parts: &[Keyed<()>], perks: Perks) -> Flow {
        self.add(Edge::to(parts), perks)
    }

    fn end(&mut self, ending: Ending, gain: i128) -> Flow {
        self.add(Edge::end(ending), Perks { gain, again: false })
    }

    fn skim<const PARTS: usize>(&mut self, moves: impl Iterator<Item = [Key; PARTS]>) -> usize {
        let moves = moves.take(if self.pauses { 0 } else { MOST_SKIMMED });
        let edges = Vec::from_iter(moves.map(|parts| Edge::to(&parts.map(Keyed::from))));
        let count = edges.len();
        self.foretold.push(edges);
        count
    }

    fn passed(&mut self, rounds: usize) {
        for round in 0..rounds.min(MOST_SKIMMED) {
            self.edges.extend(self.foretold.iter().map(|edges| edges[round].clone()));
        }
        self.foretold.clear();
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.edges[..])
    }
}

/// The parts of a position as data.
pub(crate) fn export_parts(machine: &mut Machine, parts: &[Keyed<()>]) -> Result<Became> {
    let Machine { heap, keys, .. } = machine;
    let floor = heap.top();
    heap.reserve(parts.len() * size_of::<Constant>() / size_of::<u64>())?;
    heap.charge(8 * parts.len());
    let export = |part: &Keyed<()>| {
        let exported = keys.value_of(heap, part.key).and_then(|part| export(heap, part, 0));
        heap.release(floor);
        exported
    };
    parts.iter().map(export).collect::<Result<_>>().map(Became::Parts)
}
