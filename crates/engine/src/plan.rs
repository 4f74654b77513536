//! The plan: which source of cases goes next.
//!
//! A lane is a source with a share of the work. Its *time* is its work so far divided by its share. The
//! lane with the least time takes the next turn, in which it fills one input. Work is counted in steps and
//! not read from a clock, so the order of the turns depends on the seed alone.
//!
//! Lanes that share search tables form a [`Strand`]. One thread at a time takes a strand out of the
//! plan, and searches while the others use other strands. Results are counted in the order of the turns
//! whenever they arrive, so the number of threads changes neither the counterexample nor the figures.
//!
//! A *piece* is a strand that holds a fixed list of cases, all known to be quick to search. One thread
//! runs it from start to end. The pieces that have the same time form a *stage*.

pub(crate) mod filler;
pub(crate) mod lanes;
pub(crate) mod legal;
pub(crate) mod regions;
pub(crate) mod strand;
pub(crate) mod track;

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;
use std::time::Instant;

use self::strand::Strand;
use crate::failure::Failure;
use crate::finding::Finding;
use crate::note::Note;
use crate::report::Coverage;
use crate::tally::{Tally, Ticket};
use crate::tuning;
use crate::verdict::Evidence;

/// Where a turn stands in the order of all turns: by its lane's time (work so far divided by
/// share), then by its strand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TurnPlace {
    time: u64,
    strand: usize,
    /// How many turns the strand has had.
    nth: u64,
}

/// The totals of inputs, cases and steps, counted from the start of the plan, at which a run stops.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub(crate) inputs: u64,
    pub(crate) cases: u64,
    pub(crate) steps: u64,
    /// Whether threads keep working once the bounds are reached. Their results then wait, and are
    /// counted when the run goes on with wider bounds.
    pub(crate) runs_ahead: bool,
}

impl Bounds {
    pub(crate) const NONE: Self =
        Self { inputs: u64::MAX, cases: u64::MAX, steps: u64::MAX, runs_ahead: false };
}

/// What a thread is to do next.
pub(crate) enum Assignment<'a> {
    Turn(TurnPlace, Box<Strand<'a>>),
    Wait,
    Stop,
}

struct StrandSlot<'a> {
    /// The turn that the strand takes next, or is taking; `None` once it has ended.
    place: Option<TurnPlace>,
    is_piece: bool,
    /// `Ok` holds the strand while it is free. While a thread has it, `Err` holds the moment at
    /// which it was taken.
    strand: Result<Box<Strand<'a>>, Instant>,
}

/// A turn that has been run, and waits to be counted.
struct Finished {
    result: Result<Tally, Failure>,
    /// If the turn ended in a finding or an error: the last turn whose result may still be counted.
    cutoff: Option<TurnPlace>,
}

#[derive(Default)]
pub(crate) struct Plan<'a> {
    slots: BTreeMap<usize, StrandSlot<'a>>,
    strands_added: usize,
    /// The names of the lanes, in the order of the report. Lanes of one name share a row.
    rows: Vec<String>,
    running: BTreeSet<TurnPlace>,
    /// Whether a thread has taken a piece. `has_begun` needs this, since a piece that starts after
    /// the deadline adds no steps to the tally.
    has_issued_piece: bool,
    finished: BTreeMap<TurnPlace, Finished>,
    /// The lane time (work divided by share) of the last turn that was counted. New lanes start
    /// from here.
    now: u64,
    /// Set by the earliest failure. The results of turns after this one are ignored.
    cutoff: Option<TurnPlace>,
    pub(crate) tally: Tally,
    pub(crate) error: Option<Failure>,
}

impl<'a> Plan<'a> {
    pub(crate) fn add(&mut self, strands: impl IntoIterator<Item = Strand<'a>>) {
        for mut strand in strands {
            for track in &mut strand.tracks {
                track.time += self.now;
                track.row = self.row(&track.name).unwrap_or_else(|| {
                    self.rows.push(track.name.clone());
                    self.rows.len() - 1
                });
            }
            let index = self.strands_added;
            self.strands_added += 1;
            let place = strand.next_time().map(|time| TurnPlace { time, strand: index, nth: 0 });
            let is_piece = strand.is_piece();
            self.slots.insert(index, StrandSlot { place, is_piece, strand: Ok(Box::new(strand)) });
        }
    }

    pub(crate) fn row(&self, name: &str) -> Option<usize> {
        self.rows.iter().position(|row| row == name)
    }

    pub(crate) fn row_name(&self, row: usize) -> &str {
        &self.rows[row]
    }

    /// The strands that no thread has.
    pub(crate) fn strands(&mut self) -> impl Iterator<Item = &mut Strand<'a>> {
        self.slots.values_mut().filter_map(|slot| slot.strand.as_deref_mut().ok())
    }

    /// Ends the strands for which `is_retired` holds.
    pub(crate) fn retire(&mut self, is_retired: impl Fn(&Strand) -> bool) {
        self.slots.retain(|_, slot| !slot.strand.as_deref().is_ok_and(&is_retired));
    }

    pub(crate) fn has_begun(&self) -> bool {
        let has_turns = !self.running.is_empty() || !self.finished.is_empty();
        self.tally.steps > 0 || has_turns || self.has_issued_piece
    }

    fn is_within(&self, bounds: Bounds) -> bool {
        let Tally { inputs, cases, steps, is_complete, .. } = self.tally;
        inputs < bounds.inputs && cases < bounds.cases && steps < bounds.steps && !is_complete
    }

    /// Whether the result of the turn at `place` is still wanted, since no earlier turn has failed.
    pub(crate) fn counts(&self, place: TurnPlace) -> bool {
        self.cutoff.is_none_or(|cutoff| place <= cutoff)
    }

    pub(crate) fn next_task(&mut self, bounds: Bounds) -> Assignment<'a> {
        if !bounds.runs_ahead && !self.is_within(bounds) {
            return Assignment::Stop;
        }
        let is_wanted = |slot: &&StrandSlot| {
            slot.place.is_some_and(|place| self.counts(place))
                && (slot.strand.is_ok() || !slot.is_piece)
        };
        let mut wanted = self.slots.values().filter(is_wanted).peekable();
        if wanted.peek().is_none() {
            return Assignment::Stop;
        }
        // If another thread has only just taken the strand that is furthest behind, this thread takes
        // a free strand that is little ahead of it, or else waits. Always skipping a busy strand would
        // give the others more than their shares.
        let is_long_gone = |slot: &&StrandSlot| {
            slot.strand.as_ref().is_err_and(|at| at.elapsed() > tuning::WAIT_FOR_STRAND)
        };
        let (mut behind, mut free) = (u64::MAX, None);
        for slot in wanted.filter(|slot| !is_long_gone(slot)) {
            behind = behind.min(slot.place.map_or(u64::MAX, |place| place.time));
            if slot.strand.is_ok() && (free.is_none() || slot.place < free) {
                free = slot.place;
            }
        }
        let Some(place) = free.filter(|place| place.time - behind <= tuning::GREATEST_LEAD) else {
            return Assignment::Wait;
        };
        self.running.insert(place);
        let slot = self.slots.get_mut(&place.strand).expect("a place names a slot");
        self.has_issued_piece |= slot.is_piece;
        let strand = std::mem::replace(&mut slot.strand, Err(Instant::now()));
        Assignment::Turn(place, strand.expect("the strand is free"))
    }

    /// Takes back a strand after its turn at `place`, whose inputs may still be running.
    pub(crate) fn give_back(&mut self, place: TurnPlace, mut strand: Box<Strand<'a>>) {
        let next = strand.next_time().map(|time| TurnPlace { time, nth: place.nth + 1, ..place });
        let is_piece = strand.is_piece();
        if next.is_none() {
            strand.close();
        }
        if next.is_none() && is_piece {
            self.slots.remove(&place.strand);
        } else {
            self.slots
                .insert(place.strand, StrandSlot { place: next, is_piece, strand: Ok(strand) });
        }
    }

    /// Records the result of a turn. A failure normally cancels all later turns. After one in a
    /// piece, the other pieces with the same time still count, so that the smallest failing case
    /// among them is found.
    pub(crate) fn finish(
        &mut self,
        place: TurnPlace,
        is_piece: bool,
        result: Result<Tally, Failure>,
    ) {
        let has_failed = !result.as_ref().is_ok_and(|tally| tally.finding.is_none());
        let last = if is_piece { TurnPlace { strand: usize::MAX, ..place } } else { place };
        let cutoff = has_failed.then_some(last);
        self.cutoff = self.cutoff.into_iter().chain(cutoff).min();
        self.running.remove(&place);
        self.finished.insert(place, Finished { result, cutoff });
    }

    /// Adds finished turns to the tally, in order, up to the first turn that has not finished. At
    /// the end of a run (`is_last`) no more turns will finish, so the finished ones after such a
    /// gap are added too.
    pub(crate) fn count(&mut self, bounds: Bounds, is_last: bool) {
        let to_come = self.slots.values().filter_map(|slot| slot.place);
        let earliest = to_come.chain(self.running.first().copied()).min().filter(|_| !is_last);
        while let Some(&place) = self.finished.keys().next()
            && earliest.is_none_or(|earliest| place < earliest)
            && self.counts(place)
            && self.is_within(bounds)
        {
            self.now = place.time;
            match self.finished.remove(&place).expect("it is the first").result {
                Ok(tally) => self.tally.absorb(tally),
                Err(error) => _ = self.error.get_or_insert(error),
            }
        }
    }

    /// Lets the plan go on after a finding turned out to be no fault of the subject. Findings that other
    /// threads have made meanwhile are dropped too if `is_void` holds for them.
    pub(crate) fn resume(&mut self, is_void: impl Fn(&Finding) -> bool) {
        for Finished { result, cutoff } in self.finished.values_mut() {
            if let Ok(tally) = result
                && tally.finding.take_if(|(_, finding)| is_void(finding)).is_some()
            {
                *cutoff = None;
            }
        }
        self.cutoff = self.finished.values().filter_map(|finished| finished.cutoff).min();
    }

    /// Goes on after `evidence` has proved false: nothing that rested on it counts as compared.
    pub(crate) fn discredit(&mut self, evidence: Evidence) {
        let waiting = self.finished.values_mut().filter_map(|it| it.result.as_mut().ok());
        waiting.chain([&mut self.tally]).for_each(|tally| tally.discredit(evidence));
        self.resume(|finding| finding.evidence() == Some(evidence));
    }

    /// Why the input of `finding` fails, if the source that made it knows. For example, the source
    /// may have built it to cause collisions in the program's hash table.
    pub(crate) fn cause(&self, ticket: Ticket, finding: &Finding) -> Option<String> {
        let strands = self.slots.values().filter_map(|slot| slot.strand.as_ref().ok());
        let mut tracks = strands.flat_map(|it| &it.tracks).filter(|it| it.row == ticket.row);
        tracks.find_map(|track| track.source.cause(&finding.input, finding.verdict))
    }

    /// The turns whose cases were not all compared, or were never counted.
    fn lost(&self) -> Vec<Ticket> {
        let uncounted = self.finished.values().filter_map(|it| it.result.as_ref().ok()?.ticket);
        self.tally.lost.iter().copied().chain(uncounted).collect()
    }

    /// Whether every case of the lanes called `name` has been run and counted.
    pub(crate) fn is_whole(&mut self, name: &str) -> bool {
        let row = self.row(name);
        let is_lost = self.lost().iter().any(|ticket| Some(ticket.row) == row);
        let mut tracks = self.strands().flat_map(|strand| &strand.tracks);
        !is_lost && tracks.all(|track| Some(track.row) != row || track.has_ended)
    }

    /// What has been run, lane by lane.
    pub(crate) fn coverage(&mut self) -> Vec<Coverage> {
        let lost = self.lost();
        let named = |(row, name): (usize, &String)| self.tally.of_row(row, name);
        let mut rows = Vec::from_iter(self.rows.iter().enumerate().map(named));
        for track in self.strands().flat_map(|strand| &mut strand.tracks) {
            for ticket in lost.iter().filter(|ticket| ticket.row == track.row) {
                track.source.lose(ticket.mark);
            }
            track.source.describe(&mut rows[track.row]);
        }
        rows.concat()
    }

    /// Remarks on the inputs, such as that `valid` refused most. Only the first of each kind is kept.
    pub(crate) fn notes(&mut self) -> Vec<Note> {
        let mut notes = Vec::<Note>::new();
        let mut last_overrun = self.tally.last_overrun.clone();
        for strand in self.strands() {
            last_overrun = last_overrun.or_else(|| strand.last_overrun());
            for note in strand.notes() {
                if notes.iter().all(|earlier| discriminant(earlier) != discriminant(&note)) {
                    notes.push(note);
                }
            }
        }
        if self.tally.compared() == 0 {
            notes.push(Note::NothingCompared(last_overrun));
        }
        notes
    }
}
