//! The moves of a whole region of positions, from one trace of `moves`.
//!
//! `[(a - d, b) for d in range(1, a + 1)]` takes the same branches at every pair with `a >= 1`. A
//! trace of one call gives each move's key as a linear function of the position's numbers, and the
//! region in which this holds. Search takes the moves of those positions from that *stencil*, and
//! runs no code. The audit lists moves from the stencil too, and so checks it against CPython.

use boyi_game::Turn;
use boyi_search::{Flow, Key, Meter, Perks, Progress, Ray, Sink};

use super::call::{CallTrace, Symbolic, UNKNOWNS, VaryingLoop};
use super::polynomial::{MoveKey, Round};
use super::region::{Region, Shifts};
use crate::machine::Machine;
use crate::stop::Result;

/// `moves` is first traced once this many calls have found no stencil.
const FIRST_TRACED_CALL: u64 = 64;
/// The most stencils for one player. A position that has none is held against each of them.
const MOST_STENCILS: usize = 24;
/// The work of tracing one instruction, and of looking at one stretch of a stencil's moves.
const TRACE_WORK: u64 = 4;
const SCAN_WORK: u64 = 6;

struct Stencil {
    region: Region,
    stretches: Vec<MoveStretch>,
}

/// Consecutive moves whose keys all change alike from one position to another.
struct MoveStretch {
    /// How the keys change with each of the position's numbers.
    weights: [i64; UNKNOWNS],
    /// The keys at the traced position. For a loop, those of its first round.
    keys: Vec<Key>,
    /// For a loop, what each round adds to each of `keys`. Otherwise empty.
    steps: Vec<i64>,
    rounds: Symbolic,
}

impl Stencil {
    /// `None` if a move leads to a sum, or if the keys of one loop do not change alike.
    fn new(region: Region, call: &Round<UNKNOWNS>, loops: &[VaryingLoop]) -> Option<Self> {
        let mut stretches = Vec::<MoveStretch>::new();
        for (index, key) in call.keys.iter().enumerate() {
            let MoveKey::To(Symbolic { constant, slope, square: 0, weights }) = *key else {
                return None;
            };
            let its_loop = loops.iter().find(|it| it.keys.contains(&index));
            let begins = match its_loop {
                Some(its_loop) => its_loop.keys.start == index,
                None => stretches.last().is_none_or(|it| it.is_loop() || it.weights != weights),
            };
            if begins {
                let rounds = its_loop.map_or(Symbolic::of(1), |it| it.rounds);
                stretches.push(MoveStretch {
                    weights,
                    keys: Vec::new(),
                    steps: Vec::new(),
                    rounds,
                });
            }
            let stretch = stretches.last_mut().filter(|it| it.weights == weights)?;
            stretch.keys.push(constant as Key);
            stretch.steps.extend(its_loop.map(|_| slope));
        }
        Some(Self { region, stretches })
    }
}

/// Where a scan of a stencil has got to. The solver keeps it between pauses, as one word.
#[derive(Clone, Copy, Default)]
struct ScanPlace {
    stretch: u16,
    /// An index into `MoveStretch::keys`.
    key: u16,
    round: u32,
}

impl ScanPlace {
    #[inline(always)]
    fn of_word(word: u64) -> Self {
        Self { stretch: (word >> 48) as u16, key: (word >> 32) as u16, round: word as u32 }
    }

    #[inline(always)]
    fn word(self) -> u64 {
        u64::from(self.stretch) << 48 | u64::from(self.key) << 32 | u64::from(self.round)
    }
}

impl MoveStretch {
    #[inline(always)]
    fn is_loop(&self) -> bool {
        !self.steps.is_empty()
    }

    /// Moves `place` on to the next move that the solver needs, and gives its key and the number of
    /// moves passed over. The key is `None` if the stretch has no more.
    #[inline(always)]
    fn next_needed(
        &self,
        shifts: Shifts,
        place: &mut ScanPlace,
        sink: &mut impl Sink<()>,
    ) -> (Option<Key>, usize) {
        let change = shifts.weighed(self.weights);
        if !self.is_loop() {
            let left = &self.keys[usize::from(place.key)..];
            let passed = sink.skim(left.iter().map(move |key| [key.wrapping_add_signed(change)]));
            sink.passed(passed);
            place.key += passed as u16;
            return (left.get(passed).map(|key| key.wrapping_add_signed(change)), passed);
        }
        if usize::from(place.key) == self.keys.len() {
            (place.key, place.round) = (0, place.round + 1);
        }
        let rounds = shifts.value_of(&self.rounds) as usize;
        let ray = |index: usize| {
            let first = self.keys[index].wrapping_add_signed(change);
            Ray { first, step: self.steps[index], len: rounds }
        };
        let (round, mut passed) = (place.round as usize, 0);
        if place.key == 0 && round < rounds {
            // A round is passed over only if the solver needs none of its moves.
            passed = rounds - round;
            for ray in (0..self.keys.len()).map(ray) {
                passed = sink.skim_rays([Ray { first: ray.key(round), len: passed, ..ray }]);
            }
            sink.passed(passed);
            place.round += passed as u32;
        }
        let next = (round + passed < rounds).then(|| ray(place.key.into()).key(round + passed));
        (next, passed)
    }
}

/// The stencils of one player's moves, for one choice of the fields that `moves` reads.
#[derive(Default)]
pub(in crate::machine) struct Stencils {
    known: Vec<Stencil>,
    /// The index of the stencil that was last used. The next position is likely to need it too.
    latest: usize,
    /// The calls of `moves` since the last trace.
    calls: u64,
    /// How many traces in a row have given no stencil. Each doubles the wait for the next.
    failures: u32,
}

/// Identifies a stencil: the player to move, and an index into that player's `Stencils::known`.
#[derive(Clone, Copy)]
pub(crate) struct StencilId(Turn, u8);

impl Machine {
    /// The cached formulas (the stencil) that give the moves of the position `key`, if any do.
    #[inline(always)]
    pub(crate) fn stencil_for(&mut self, key: Key, turn: Turn) -> Option<StencilId> {
        let Stencils { known, latest, .. } = &mut self.stencils[turn as usize];
        if !known.get(*latest)?.region.contains(key) {
            *latest = known.iter().position(|stencil| stencil.region.contains(key))?;
        }
        Some(StencilId(turn, *latest as u8))
    }

    /// Drops all cached formulas for moves. Call it when the fields that `moves` reads change.
    pub(crate) fn forget_stencils(&mut self) {
        self.stencils = Default::default();
    }

    /// Counts the call of `moves` that has just begun, at the position `key`. Now and then it tries
    /// to derive formulas for the moves (a stencil) from the call.
    #[inline(always)]
    pub(crate) fn note_call(&mut self, key: Key, turn: Turn) {
        let stencils = &mut self.stencils[turn as usize];
        stencils.calls += 1;
        if stencils.calls >> stencils.failures >= FIRST_TRACED_CALL {
            self.add_stencil(key, turn);
        }
    }

    #[cold]
    fn add_stencil(&mut self, key: Key, turn: Turn) {
        let has_room = self.stencils[turn as usize].known.len() < MOST_STENCILS;
        let stencil = has_room.then(|| self.traced_stencil(key)).flatten();
        let Stencils { known, calls, failures, .. } = &mut self.stencils[turn as usize];
        // A stencil for few positions would save less than looking through it costs the others.
        match stencil.filter(|stencil| stencil.region.size() >= *calls) {
            Some(stencil) => {
                known.push(stencil);
                *failures = failures.saturating_sub(1);
            }
            None => *failures += 1,
        }
        *calls = 0;
    }

    /// Traces the call that has just begun, at the position `key`.
    fn traced_stencil(&mut self, key: Key) -> Option<Stencil> {
        let mut region = Region::around(key)?;
        let (mut tracer, registers) = (Box::default(), &self.registers[self.base..]);
        let mut trace = CallTrace::new(&mut tracer, &self.code, registers, &self.heap);
        let traced = trace.call(self.pc, region.centre(), region.is_of_tuples());
        self.executed += TRACE_WORK * trace.length;
        let loops = traced.map(|()| trace.loops)?;
        for &condition in &tracer.round.conditions.clone() {
            tracer.round.require_small(condition)?;
            region.restrict(condition)?;
        }
        Stencil::new(region, &tracer.round, &loops)
    }

    /// Hands the solver more moves of `position`. They come from the stencil's formulas, and
    /// `moves` is not run. `tried` records how far the scan has got, and begins at 0.
    #[inline(always)]
    pub(crate) fn scan(
        &mut self,
        StencilId(turn, index): StencilId,
        position: Key,
        tried: &mut u64,
        sink: &mut impl Sink<()>,
        meter: &mut Meter,
    ) -> Result<Progress> {
        let (player, index) = (turn as usize, usize::from(index));
        let shifts = self.stencils[player].known[index].region.shifts(position);
        let mut place = ScanPlace::of_word(*tried);
        loop {
            if self.is_due() {
                self.work_at_change = self.work_done;
                self.poll(sink.bytes(), meter)?;
            }
            let stretches = &self.stencils[player].known[index].stretches;
            let Some(stretch) = stretches.get(usize::from(place.stretch)) else {
                return Ok(Progress::Done);
            };
            let (next, passed) = stretch.next_needed(shifts, &mut place, sink);
            self.executed += SCAN_WORK + passed as u64 + self.move_work;
            let Some(next) = next else {
                place = ScanPlace { stretch: place.stretch + 1, ..ScanPlace::default() };
                continue;
            };
            place.key += 1;
            match sink.to(next.into(), Perks::default()) {
                Flow::Go => {}
                Flow::Enough => return Ok(Progress::Done),
                Flow::Pause => {
                    *tried = place.word();
                    return Ok(Progress::Paused);
                }
                Flow::Repeat => unreachable!("only a move to a sum is repeated"),
            }
        }
    }
}
