//! Listing all the moves of a position.

use boyi_search::Meter;
use boyi_search::graph::{Ending, Play, Turn};

use super::Context;
use super::made::{self, Made};
use crate::keys::{Keys, frozen};
use crate::machine::{Event, Flow, Machine, Sink};
use crate::runtime::heap::Heap;
use crate::runtime::value::{Kind, Value};
use crate::stop::{Result, require};

/// Where a listed move leads.
pub(crate) enum Leads<'a> {
    To(Value),
    /// To the parts of a `Sum`.
    Parts(&'a [Value]),
    End(Ending),
}

/// What is done with each move. It must take what it needs at once, since objects move and change.
pub(crate) trait Recorder {
    fn record(&mut self, heap: &mut Heap, keys: &mut Keys, gain: i64, leads: Leads) -> Result<()>;
    fn bytes(&self) -> usize;
}

struct Lister<'a, R> {
    recorder: &'a mut R,
    play: Play,
    gain: i64,
}

impl<R: Recorder> Lister<'_, R> {
    fn record(&mut self, heap: &mut Heap, keys: &mut Keys, leads: Leads) -> Result<Flow> {
        let gain = std::mem::take(&mut self.gain);
        self.recorder.record(heap, keys, gain, leads).map(|()| Flow::Go)
    }
}

impl<R: Recorder> Sink for Lister<'_, R> {
    fn take(&mut self, heap: &mut Heap, keys: &mut Keys, any_move: Value) -> Result<Flow> {
        match made::read(heap, any_move, &mut self.gain, self.play)? {
            Made::End(ending) => self.record(heap, keys, Leads::End(ending)),
            Made::To(sum) if heap.kind(sum) == Kind::SUM => self.take_sum(heap, keys, &[sum]),
            Made::To(position) => self.record(heap, keys, Leads::To(position)),
        }
    }

    fn take_tuple(&mut self, heap: &mut Heap, keys: &mut Keys, items: &[Value]) -> Result<Flow> {
        let position = heap.object(Kind::TUPLE, items);
        self.record(heap, keys, Leads::To(position))
    }

    fn take_sum(&mut self, heap: &mut Heap, keys: &mut Keys, parts: &[Value]) -> Result<Flow> {
        let parts = made::parts_of(heap, parts)?;
        self.record(heap, keys, Leads::Parts(&parts))
    }

    fn gain(&mut self, points: Value) -> Result<()> {
        made::add_points(&mut self.gain, points, self.play)
    }

    fn bytes(&self) -> usize {
        self.recorder.bytes()
    }
}

/// Records the moves of a frozen position, or gives its bare ending.
pub(crate) fn list(
    context: &mut Context,
    position: Value,
    turn: Turn,
    recorder: &mut impl Recorder,
) -> Result<Option<Ending>> {
    let mut lister = Lister { recorder, play: context.game.play, gain: 0 };
    context.open(position, turn);
    let ending = match context.machine.run(&mut lister, context.meter)? {
        Event::Returned(result) if result != Value::NONE => {
            Some(made::ending(&context.machine.heap, result, lister.play)?)
        }
        _ => None,
    };
    context.machine.deactivate(false);
    if context.machine.is_due() {
        context.machine.poll(lister.bytes(), context.meter)?;
    }
    Ok(ending)
}

/// Takes so many moves, and stops at the next.
struct Quota(Option<usize>);

impl Recorder for Quota {
    fn record(&mut self, _: &mut Heap, _: &mut Keys, _: i64, _: Leads) -> Result<()> {
        self.0 = self.0.and_then(|left| left.checked_sub(1));
        require(self.0.is_some())
    }

    fn bytes(&self) -> usize {
        0
    }
}

/// Whether `parts` have more than `limit` moves together. The machine may be left in a call.
pub(crate) fn exceeds(
    context: &mut Context,
    parts: &[Value],
    turn: Turn,
    limit: usize,
) -> Result<bool> {
    let mut quota = Quota(Some(limit));
    let listed = parts.iter().try_for_each(|&part| {
        let Machine { heap, keys, .. } = &mut *context.machine;
        keys.of_position(heap, part)?;
        let part = frozen(heap, part)?;
        list(context, part, turn, &mut quota).map(|_| ())
    });
    if quota.0.is_none() { Ok(true) } else { listed.map(|()| false) }
}

/// Runs a function other than `moves`.
pub(crate) fn run_without_moves(machine: &mut Machine, meter: &mut Meter) -> Result<Event> {
    machine.run(&mut Lister { recorder: &mut Quota(None), play: Play::Normal, gain: 0 }, meter)
}
