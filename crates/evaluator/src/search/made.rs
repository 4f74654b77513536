//! Reading a move that the rules have made.

use boyi_search::graph::{Ending, Play, Turn};
use smallvec::SmallVec;

use crate::runtime::heap::Heap;
use crate::runtime::value::{Kind, Value};
use crate::stop::{Result, Stop, require};
use boyi_syntax::tree;

pub(crate) type Parts = SmallVec<[Value; 8]>;

/// Where a move leads.
pub(crate) enum Made {
    /// A position, or a `Sum`.
    To(Value),
    End(Ending),
}

/// Adds the points of a `Gain` to `gain`.
#[inline]
pub(crate) fn add_points(gain: &mut i64, points: Value, play: Play) -> Result<()> {
    require(play == Play::Score && points.is_int())?;
    *gain = gain.checked_add(points.as_int()).ok_or(Stop::Overflow)?;
    Ok(())
}

/// Takes off any `Move` and `Gain`.
#[inline]
pub(crate) fn read(heap: &Heap, mut any_move: Value, gain: &mut i64, play: Play) -> Result<Made> {
    loop {
        match heap.kind(any_move) {
            Kind::GAIN => add_points(gain, heap.items(any_move)[0], play)?,
            Kind::MOVE => {}
            Kind::ENDING | Kind::SCORE => return ending(heap, any_move, play).map(Made::End),
            _ => return Ok(Made::To(any_move)),
        }
        any_move = heap.items(any_move)[1];
    }
}

pub(crate) fn ending(heap: &Heap, ending: Value, play: Play) -> Result<Ending> {
    require((heap.kind(ending) == Kind::SCORE) == (play == Play::Score))?;
    if play == Play::Score {
        let points = heap.items(ending)[0];
        return require(points.is_int()).map(|()| Ending::Score(points.as_int()));
    }
    Ok(named_ending(ending.as_ending()))
}

pub(crate) fn named_ending(ending: tree::Ending) -> Ending {
    match ending {
        tree::Ending::Win => Ending::Win,
        tree::Ending::Lose => Ending::Lose,
        tree::Ending::Draw => Ending::Draw,
        tree::Ending::First => Ending::Winner(Turn::First),
        tree::Ending::Second => Ending::Winner(Turn::Second),
    }
}

/// The parts of `positions`, through any depth of `Sum`.
pub(crate) fn flatten(
    heap: &Heap,
    positions: &[Value],
    parts: &mut Parts,
    depth: u32,
) -> Result<()> {
    let depth = heap.descend(positions.len(), depth)?;
    heap.reserve(parts.len() + positions.len())?;
    for &position in positions {
        if heap.kind(position) == Kind::SUM {
            flatten(heap, heap.items(heap.items(position)[0]), parts, depth)?;
        } else {
            parts.push(position);
        }
    }
    Ok(())
}

pub(crate) fn parts_of(heap: &Heap, positions: &[Value]) -> Result<Parts> {
    let mut parts = Parts::new();
    flatten(heap, positions, &mut parts, 0).map(|()| parts)
}
