//! The game of a rules file as the solvers see it: the machine runs `moves`, and hands over each
//! move as it is made.

use boyi_game::{Play, Turn};
use boyi_search::{Convention, Flow, Key, Keyed, Meter, Moves, Progress, Quota, Sink};
use boyi_syntax::tree::Constant;

use crate::code::RoutineId;
use crate::machine::{Departure, Event, Machine, Outlet, Sprint, StencilId, ending};
use crate::runtime::transfer::export;
use crate::runtime::value::PyValue;
use crate::stop::{Result, Stop};

/// How `moves` is called for the present case, and what its results mean.
pub(crate) struct MovesCall {
    pub(crate) routine: RoutineId,
    /// For each turn, the arguments after the position.
    pub(crate) arguments: [Vec<PyValue>; 2],
    pub(crate) play: Play,
    pub(crate) convention: Convention,
    /// Whether `moves` must run to its end even after a winning move, since it may still fail
    /// there.
    pub(crate) must_finish: bool,
}

/// The machine as a game for the solvers. Each position on the search's stack is *open*. It has a
/// paused call of `moves` (an *activation*), unless cached formulas (a *stencil*) give its moves.
pub(crate) struct Running<'a> {
    pub(crate) machine: &'a mut Machine,
    pub(crate) must_finish: bool,
    call: &'a MovesCall,
    sampler: &'a mut Sampler,
    /// The number of calls that the machine had open, and the top of its heap, before this search.
    depth: usize,
    floor: usize,
    /// The key and the object of the move at which the newest call of `moves` has paused. If that
    /// position is opened next, the object is reused instead of decoding the key.
    last_made: Option<(Key, PyValue)>,
    /// For each open position whose moves come from cached formulas (a stencil) and not from a
    /// call: `Machine::depth` when it was opened, and that stencil.
    stenciled: Vec<(u32, StencilId)>,
}

impl<'a> Running<'a> {
    pub(crate) fn new(
        machine: &'a mut Machine,
        call: &'a MovesCall,
        sampler: &'a mut Sampler,
    ) -> Self {
        let (depth, floor, must_finish) = (machine.depth(), machine.heap.top(), call.must_finish);
        let stenciled = Vec::new();
        Self { machine, must_finish, call, sampler, depth, floor, last_made: None, stenciled }
    }

    /// The cached formulas that give the moves of the newest open position. `None` if a call of
    /// `moves` gives them.
    #[inline(always)]
    fn newest_stencil(&self) -> Option<StencilId> {
        let &(depth, stencil) = self.stenciled.last()?;
        (depth as usize == self.machine.depth()).then_some(stencil)
    }

    /// Keeps the position `key` for the audit.
    #[cold]
    fn sample(&mut self, key: Key, turn: Turn) -> Result<()> {
        let floor = self.machine.heap.top();
        let position = self.machine.keys.value_of(&mut self.machine.heap, key)?;
        self.sampler.keep(self.machine, position, turn);
        self.machine.heap.release(floor);
        Ok(())
    }

    #[inline(never)]
    fn run_from(
        &mut self,
        departure: Option<Departure>,
        key: Key,
        outlet: &mut Outlet<impl Sink<()>>,
        meter: &mut Meter,
    ) -> Result<Progress> {
        match self.machine.run_from(departure, outlet, meter) {
            Ok(Event::Returned(PyValue::NONE)) => Ok(Progress::Done),
            Ok(Event::Returned(result)) => {
                ending(&self.machine.heap, result, self.call.play).map(Progress::Over)
            }
            Ok(Event::Paused(Flow::Enough)) => self.finish(meter),
            Ok(Event::Paused(_)) => Ok(Progress::Paused),
            Ok(Event::Solve(_)) => Err(Stop::Uncovered),
            Err(stop) => Err(self.stopped_at(key, stop)),
        }
    }

    /// Keeps the position whose moves were being made when the budget ran out, for the message.
    #[cold]
    fn stopped_at(&mut self, key: Key, stop: Stop) -> Stop {
        let Machine { heap, keys, .. } = &mut *self.machine;
        if matches!(stop, Stop::OverBudget(_)) {
            self.sampler.last = keys.value_of(heap, key).and_then(|at| export(heap, at, 0)).ok();
        }
        stop
    }
}

impl Moves for Running<'_> {
    type Position = ();
    type Error = Stop;

    #[inline]
    fn convention(&self) -> Convention {
        self.call.convention
    }

    #[inline(always)]
    fn open(&mut self, at: &Keyed<()>, turn: Turn) -> Result<()> {
        if let Some(stencil) = self.machine.stencil_for(at.key, turn) {
            self.last_made = None;
            self.stenciled.push((self.machine.depth() as u32, stencil));
            if self.sampler.wants_next() {
                self.sample(at.key, turn)?;
            }
            return Ok(());
        }
        let Machine { heap, keys, .. } = &mut *self.machine;
        let mut position = match self.last_made.take() {
            Some((key, made)) if key == at.key => keys.frozen(heap, key, made)?,
            _ => keys.value_of(heap, at.key)?,
        };
        if self.machine.depth() > self.depth {
            position = self.machine.tidy(position);
        }
        self.machine.activate(
            self.call.routine,
            Some(position),
            &self.call.arguments[turn as usize],
        );
        self.machine.note_call(at.key, turn);
        if self.sampler.wants_next() {
            self.sampler.keep(self.machine, position, turn);
        }
        Ok(())
    }

    /// A paused call of `moves` knows where it stopped, so it needs no count of moves in `tried`.
    /// It uses `tried` to save the points and the extra turn of a move to be handed over again.
    #[inline(always)]
    fn resume(
        &mut self,
        at: &Keyed<()>,
        _: Turn,
        tried: &mut u64,
        sink: &mut impl Sink<()>,
        meter: &mut Meter,
    ) -> Result<Progress> {
        if let Some(stencil) = self.newest_stencil() {
            let progress = self.machine.scan(stencil, at.key, tried, sink, meter);
            return progress.map_err(|stop| self.stopped_at(at.key, stop));
        }
        let mut outlet = Outlet::new(sink, self.call.play);
        outlet.perks = *tried as i64;
        let progress = match self.machine.sprint(&mut outlet, self.must_finish) {
            Sprint::Done => return Ok(Progress::Done),
            Sprint::Unsolved => {
                *tried = 0;
                return Ok(Progress::Paused);
            }
            Sprint::Paused => Progress::Paused,
            Sprint::Unfinished(departure) => {
                self.run_from(Some(departure), at.key, &mut outlet, meter)?
            }
            Sprint::NotBegun => self.run_from(None, at.key, &mut outlet, meter)?,
        };
        (*tried, self.last_made) = (outlet.perks as u64, outlet.last_made);
        Ok(progress)
    }

    #[inline(always)]
    fn finish(&mut self, meter: &mut Meter) -> Result<Progress> {
        if self.must_finish && self.newest_stencil().is_none() {
            run_to_end(self.machine, self.call.play, meter)?;
        }
        Ok(Progress::Done)
    }

    #[inline(always)]
    fn close(&mut self) {
        if self.newest_stencil().is_some() {
            self.stenciled.pop();
            return;
        }
        self.machine.deactivate(false);
        if self.machine.depth() == self.depth {
            self.machine.heap.release(self.floor);
        }
    }

    fn close_all(&mut self) {
        self.machine.unwind(self.depth);
        self.machine.heap.release(self.floor);
        self.last_made = None;
        self.stenciled.clear();
    }
}

/// Runs the call that `Machine::activate` last began, until it returns or calls `solve`. Any moves
/// that it makes are ignored.
#[inline(never)]
pub(crate) fn run_to_end(machine: &mut Machine, play: Play, meter: &mut Meter) -> Result<Event> {
    let sink = &mut Quota::new(usize::MAX);
    machine.run(&mut Outlet::new(sink, play), meter)
}

/// Picks the searched positions whose moves the audit compares with CPython's: the first few, and
/// then others at growing gaps.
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
    /// A position is not sampled if copying it takes more work than this.
    const LARGEST: u64 = 20_000;

    pub(crate) fn never() -> Self {
        Self { next: u64::MAX, ..Self::default() }
    }

    /// Counts a position that has been opened, and says whether it should be kept as a sample.
    #[inline(always)]
    fn wants_next(&mut self) -> bool {
        self.opened += 1;
        self.opened > self.next
    }

    #[cold]
    fn keep(&mut self, machine: &Machine, position: PyValue, turn: Turn) {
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
