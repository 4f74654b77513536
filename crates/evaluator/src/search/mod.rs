//! Searching a game whose `moves` the machine runs.
//!
//! [`lazy`] takes moves as they are made and keeps only values. A game that it cannot value, because
//! of a cycle or a sum without Grundy values, is listed in full for the graph solver.

pub(crate) mod lazy;
pub(crate) mod listing;
pub(crate) mod made;
pub(crate) mod solved;
pub(crate) mod table;
pub(crate) mod whole_graph;

use boyi_search::Meter;
use boyi_search::graph::{Play, Turn};

use crate::code::RoutineId;
use crate::key::Key;
use crate::key_map::KeyMap;
use crate::machine::Machine;
use crate::runtime::transfer::export;
use crate::runtime::value::Value;
use boyi_syntax::tree::Constant;

/// How `moves` is called for the present case, and what its results mean.
pub(crate) struct Game {
    pub(crate) routine: RoutineId,
    /// For each turn, the arguments after the position.
    pub(crate) arguments: [Vec<Value>; 2],
    pub(crate) play: Play,
    /// Whether `moves` asks for `turn`.
    pub(crate) is_sided: bool,
    /// Whether a value can depend on who is to move.
    pub(crate) has_turns: bool,
    /// Whether `moves` must run to its end even after a winning move.
    pub(crate) must_finish: bool,
}

/// All that a search works with, apart from its table.
pub(crate) struct Context<'a> {
    pub(crate) machine: &'a mut Machine,
    pub(crate) game: &'a Game,
    pub(crate) sampler: &'a mut Sampler,
    pub(crate) meter: &'a mut Meter,
}

impl Context<'_> {
    /// Calls `moves` for a frozen position.
    #[inline]
    pub(crate) fn open(&mut self, position: Value, turn: Turn) {
        self.machine.activate(
            self.game.routine,
            Some(position),
            &self.game.arguments[turn as usize],
        );
        self.sampler.opened += 1;
        if self.sampler.opened > self.sampler.next {
            self.sampler.keep(self.machine, position, turn);
        }
    }

    /// Keeps the position whose moves were being made when the search stopped, for the message.
    #[cold]
    pub(crate) fn stopped_at(&mut self, key: Key, map: &KeyMap) {
        let Machine { heap, keys, .. } = &mut *self.machine;
        let position = keys.value_of(heap, key, map);
        self.sampler.last = position.and_then(|position| export(heap, position, 0)).ok();
    }
}

/// Picks the positions that CPython should list too: the first few, and then ever fewer.
#[derive(Default)]
pub(crate) struct Sampler {
    pub(crate) samples: Vec<(Constant, Turn)>,
    /// Where the last search ran out of budget.
    pub(crate) last: Option<Constant>,
    opened: u64,
    next: u64,
}

impl Sampler {
    const WIDEST_GAP: u64 = 20_000;
    const MOST_KEPT: usize = 128;
    /// The work of copying a position that is too large to be worth sending.
    const LARGEST: u64 = 20_000;

    pub(crate) fn never() -> Self {
        Self { next: u64::MAX, ..Self::default() }
    }

    #[cold]
    fn keep(&mut self, machine: &Machine, position: Value, turn: Turn) {
        self.next = self.opened + (self.opened / 4).min(Self::WIDEST_GAP);
        let before = machine.heap.work();
        if self.samples.len() < Self::MOST_KEPT
            && let Ok(sample) = export(&machine.heap, position, 0)
            && machine.heap.work() - before < Self::LARGEST
        {
            self.samples.push((sample, turn));
        }
    }
}
